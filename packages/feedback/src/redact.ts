import { limits, WhetstoneError } from "@x/core";

/** Returns what to store in place of `text`. `field` is where it stands, such as `comment` or `input.customer.email`. */
export type Redact = (text: string, where: { readonly field: string }) => string | Promise<string>;

const freeText = new Set(["input", "output", "correction", "comment", "error", "metadata"]);

export async function redacted<T extends object>(record: T, redact: Redact): Promise<T> {
  async function visit(value: unknown, path: readonly string[]): Promise<unknown> {
    if (typeof value === "string") return replace(value, path.join("."), redact);
    if (typeof value !== "object" || value === null) return value;
    if (path.length >= limits.nestingDepth) {
      throw new WhetstoneError("LIMIT_EXCEEDED", `A value is nested more than ${limits.nestingDepth} levels deep.`);
    }
    const fields: [string, unknown][] = [];
    for (const [key, field] of Object.entries(value)) {
      fields.push([key, path.length > 0 || freeText.has(key) ? await visit(field, [...path, key]) : field]);
    }
    return Array.isArray(value) ? fields.map(([, item]) => item) : Object.fromEntries(fields);
  }
  return (await visit(record, [])) as T;
}

async function replace(text: string, field: string, redact: Redact): Promise<string> {
  // The hook's own message is left to the cause, since it may quote the text.
  const refuse = (problem: string, cause?: unknown) =>
    new WhetstoneError("REDACTION_FAILED", problem, { place: { field }, hint: "Nothing was stored.", cause });
  let result: unknown;
  try {
    result = await redact(text, { field });
  } catch (cause) {
    throw refuse("The redaction hook threw an error.", cause);
  }
  if (typeof result !== "string") throw refuse("The redaction hook returned no text.");
  return result;
}

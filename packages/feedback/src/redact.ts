import { mapTexts, redactionFailure } from "@x/core";

/** Returns what to store in place of `text`. `field` is where it stands, such as `comment` or `input.customer.email`. */
export type Redact = (text: string, where: { readonly field: string }) => string | Promise<string>;

export async function redacted<T extends object>(record: T, redact: Redact): Promise<T> {
  const [found, results]: [[string, string][], string[]] = [[], []];
  mapTexts(record, (text, field) => String(found.push([text, field])));
  for (const [text, field] of found) {
    let result: unknown;
    try {
      result = await redact(text, { field });
    } catch (cause) {
      throw redactionFailure(field, cause ?? null);
    }
    if (typeof result !== "string") throw redactionFailure(field);
    results.push(result);
  }
  let at = 0;
  return mapTexts(record, () => results[at++] ?? "");
}

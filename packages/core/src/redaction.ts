import { WhetstoneError } from "./error.js";
import { limits } from "./limits.js";

export const personalData = ["email", "card", "phone"] as const;
export type PersonalData = (typeof personalData)[number];

/** ASCII, Arabic-Indic, Persian and full-width digits. The last four bits of each one's code are its value. */
const digits = "0-9٠-٩۰-۹０-９";
const d = `[${digits}]`;
const letters = "A-Za-z0-9_À-ɏ";
/** Spaces, dashes and marks of direction, as keyboards, word processors and contact lists write them. */
const gaps = " \\t\\u00a0\\u2002-\\u200f\\u202a-\\u202f\\u2066-\\u2069\\u3000\\u2010-\\u2015\\u2212\\uff0d./\\-";
const [start, end] = [`(?<!${d})`, `(?!${d})`];
/** A UUID or a hash, whose digits are no number. It is matched first, and kept. */
const id =
  "(?<![0-9A-Za-z])(?=[0-9-]{0,40}[A-Fa-f])(?:[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}|[0-9A-Fa-f]{24,})";
const isId = (text: string) => /[a-f]/i.test(text);
const date = `(?:19|20)\\d\\d[-./]\\d\\d?[-./]\\d\\d?|\\d\\d?[-./]\\d\\d?[-./](?:19|20)\\d\\d`;

const anyDigit = new RegExp(d, "g");
const dateOrDecimal = new RegExp(`^\\(?(?:${date})$|^\\(?\\d+\\.\\d+$`);

const digitsOf = (text: string) => (text.match(anyDigit) ?? []).map((digit) => digit.charCodeAt(0) % 16);

function passesLuhn(text: string): boolean {
  const terms = digitsOf(text)
    .reverse()
    .map((digit, at) => (at % 2 ? 2 * digit - (digit > 4 ? 9 : 0) : digit));
  return terms.reduce((sum, term) => sum + term, 0) % 10 === 0;
}

function isPhone(text: string): boolean {
  if (dateOrDecimal.test(text)) return false;
  return digitsOf(text).length >= 9 || /^\(?\+|^\(?\d{3}[-\u2010-\u2015]\d{4}$|^\(\d+\)/.test(text);
}

/** The Python client has the same rules, and the same vectors check both. */
const rules: Record<PersonalData, readonly [RegExp, (found: string) => boolean]> = {
  email: [new RegExp(`(?<![${letters}.%+-])[${letters}.%+-]+@[${letters}-]+(?:\\.[${letters}-]+)+`, "g"), () => true],
  card: [
    new RegExp(
      `${id}|${start}(?:${d}{4}([${gaps}]{1,3})(?:${d}{4}\\1${d}{4}\\1${d}{4}|${d}{6}\\1${d}{4,5})|${d}{13,19})${end}`,
      "g",
    ),
    (found) => !isId(found) && (digitsOf(found).length < found.length || passesLuhn(found)),
  ],
  // A date is matched first, so that it is not taken for the start of a number.
  phone: [
    new RegExp(`${id}|${start}(?:\\(?(?:${date})|[+(]{0,2}${d}(?:[()${gaps}]{0,3}${d}){6,40})${end}`, "g"),
    (found) => !isId(found) && isPhone(found),
  ],
};

/** Makes a function that puts `[email]`, `[card]` or `[phone]` in the place of each such thing in a text. */
export function createRedactor(kinds: readonly PersonalData[] = personalData): (text: string) => string {
  if (!Array.isArray(kinds) || !kinds.every((kind) => personalData.includes(kind))) {
    throw new WhetstoneError("INVALID_ARGUMENT", `This must be a list of ${personalData.join(", ")}.`, {
      place: { field: "redact" },
    });
  }
  const chosen = personalData.filter((kind) => kinds.includes(kind));
  return (text) =>
    chosen.reduce(
      (rest, kind) => rest.replace(rules[kind][0], (found) => (rules[kind][1](found) ? `[${kind}]` : found)),
      text,
    );
}

const freeText = new Set(["input", "output", "correction", "comment", "error", "metadata"]);

/** A copy of a record in which `replace` has seen every text that a user or a model may have written. */
export function mapTexts<T extends object>(record: T, replace: (text: string, field: string) => string): T {
  function visit(value: unknown, path: readonly string[]): unknown {
    if (typeof value === "string") return replace(value, path.join("."));
    if (typeof value !== "object" || value === null) return value;
    if (path.length >= limits.nestingDepth) {
      throw new WhetstoneError("LIMIT_EXCEEDED", `A value is nested more than ${limits.nestingDepth} levels deep.`);
    }
    if (Array.isArray(value)) return value.map((item, at) => visit(item, [...path, String(at)]));
    const fields = Object.entries(value);
    return Object.fromEntries(
      fields.map(([key, part]) => [key, path.length > 0 || freeText.has(key) ? visit(part, [...path, key]) : part]),
    );
  }
  return visit(record, []) as T;
}

/** The error for a hook that threw or gave no text. Its own message is left to the cause, since it may quote the text. */
export function redactionFailure(field: string, cause?: unknown): WhetstoneError {
  const problem = `The redaction hook ${cause === undefined ? "returned no text" : "threw an error"}.`;
  return new WhetstoneError("REDACTION_FAILED", problem, { place: { field }, hint: "Nothing was stored.", cause });
}

/** Redacts a record with a hook that answers at once. */
export function redactNow<T extends object>(record: T, redact: (text: string, where: { field: string }) => unknown): T {
  return mapTexts(record, (text, field) => {
    let result: unknown;
    try {
      result = redact(text, { field });
    } catch (cause) {
      throw redactionFailure(field, cause ?? null);
    }
    if (typeof result === "string") return result;
    if (result instanceof Promise) result.catch(() => {});
    throw redactionFailure(field);
  });
}

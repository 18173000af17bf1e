import { type JsonSchema, lookUp } from "@x/core";

/** Where a value ends, or that the text ended inside it, or that nothing can make it fit. */
type End = number | "open" | "wrong";
type Schema = Record<string, unknown>;

const whole = /"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/uy;
const begun = /"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*(?:\\(?:u[\da-fA-F]{0,3})?)?$/uy;
// Spaces and digits are bounded, since a small model may write them for ever.
const space = /\r?\n?[ \t]{0,24}/y;
const numbers = {
  integer: [/-?(?:0|[1-9]\d{0,19})/y, /-?(?:0|[1-9]\d{0,19})?$/y],
  number: [/-?(?:0|[1-9]\d{0,19})(?:\.\d{1,20})?/y, /-?(?:(?:0|[1-9]\d{0,19})(?:\.\d{0,20})?)?$/y],
} as const;
const allTypes = ["string", "number", "boolean", "null", "array", "object"];

/**
 * Whether `text` is JSON of the schema's shape, or the start of some. The shape is its types, fields, lists, choices and
 * references within itself. Bounds, patterns and formats are left to the check of the finished answer.
 */
export function fitOf(root: JsonSchema, text: string): "whole" | "open" | "wrong" {
  function after(pattern: RegExp, at: number): number | undefined {
    pattern.lastIndex = at;
    return pattern.test(text) ? pattern.lastIndex : undefined;
  }
  const skip = (at: number) => after(space, at) ?? at;
  const literal = (word: string, at: number): End =>
    text.startsWith(word, at) ? at + word.length : word.startsWith(text.slice(at)) ? "open" : "wrong";
  const string = (at: number): End => after(whole, at) ?? (at === text.length || after(begun, at) ? "open" : "wrong");
  const bestOf = (ends: readonly End[]): End =>
    ends.includes("open")
      ? "open"
      : ends.some((end) => end !== "wrong")
        ? Math.max(...ends.filter((end) => typeof end === "number"))
        : "wrong";

  function value(given: unknown, at: number, hops = 0): End {
    const schema: Schema = Object(given);
    if (at === text.length) return "open";
    const { $ref, anyOf = schema.oneOf, enum: choices = "const" in schema ? [schema.const] : undefined } = schema;
    if (typeof $ref === "string" && hops < 8)
      return value($ref === "#" ? root : lookUp(root, $ref.slice(2).replaceAll("/", ".")), at, hops + 1);
    if (Array.isArray(choices)) return bestOf(choices.map((each) => literal(JSON.stringify(each), at)));
    if (Array.isArray(anyOf) && !schema.type) return bestOf(anyOf.map((each) => value(each, at, hops + 1)));
    return bestOf(
      [schema.type ?? (schema.properties ? "object" : allTypes)].flat().map((type) => typed(type, schema, at)),
    );
  }

  function typed(type: unknown, schema: Schema, at: number): End {
    if (type === "string") return string(at);
    if (type === "null") return literal("null", at);
    if (type === "boolean") return bestOf([literal("true", at), literal("false", at)]);
    if (type === "number" || type === "integer")
      return after(numbers[type][1], at) ? "open" : (after(numbers[type][0], at) ?? "wrong");
    if (type === "object") return object(schema, at);
    const { minItems = 0, maxItems = Infinity } = schema as Record<string, number>;
    return sequence(
      "[]",
      at,
      (from) => value(schema.prefixItems ? {} : schema.items, from),
      (count) => ({ mayEnd: count >= minItems, mayGrow: count < maxItems }),
    );
  }

  /** No field comes twice, or before a required one that the schema lists earlier. */
  function object({ properties, required, additionalProperties: others }: Schema, at: number): End {
    const [fields, needed] = [new Map(Object.entries(Object(properties))), [required ?? []].flat().map(String)];

    const isOpen = fields.size === 0 ? others !== false : Boolean(others) || needed.some((name) => !fields.has(name));
    const seen = new Set<string>();
    function field(from: number): End {
      const unseen = [...fields.keys()].filter((name) => !seen.has(name));
      const left = unseen.slice(0, unseen.findIndex((name) => needed.includes(name)) + 1 || undefined);
      const key = isOpen ? string(from) : bestOf(left.map((name) => literal(JSON.stringify(name), from)));
      if (typeof key !== "number") return key;
      const name: string = JSON.parse(text.slice(from, key));
      const colon = seen.has(name) ? "wrong" : literal(":", key);
      seen.add(name);
      return typeof colon === "number" ? value(fields.get(name) ?? others, skip(colon)) : colon;
    }
    return sequence("{}", at, field, () => ({
      mayEnd: needed.every((name) => seen.has(name)),
      mayGrow: isOpen || seen.size < fields.size,
    }));
  }

  function sequence(
    [open, close]: string,
    start: number,
    item: (at: number) => End,
    roomAfter: (count: number) => { mayEnd: boolean; mayGrow: boolean },
  ): End {
    if (text[start] !== open) return "wrong";
    for (let [at, count] = [skip(start + 1), 0]; ; count++) {
      if (at === text.length) return "open";
      const { mayEnd, mayGrow } = roomAfter(count);
      if (text[at] === close) return mayEnd ? at + 1 : "wrong";
      if (!mayGrow || (count > 0 && text[at] !== ",")) return "wrong";
      const end = item(count > 0 ? skip(at + 1) : at);
      if (typeof end !== "number") return end;
      at = skip(end);
    }
  }

  const end = value(root, 0);
  return typeof end !== "number" ? end : end === text.length ? "whole" : "wrong";
}

import { limits, WhetstoneError } from "@x/core";
import { isObject } from "../data/table.js";
import { structureOf } from "./json-value.js";

/** A stretch of a text that was meant as JSON. */
export interface FoundJson {
  readonly text: string;
  /** Absent where the JSON is malformed or cut off. */
  readonly object?: Record<string, unknown>;
}

/** How an object starts, also one with single quotes, bare keys, a comment or doubled braces. */
const meantAsJson = /^[[{\s]+(?:["'“]|[\p{L}_][\p{L}\d_-]*\s*:|\/[/*])/u;
/** The end of a text that has just named a key. What follows is a part of an object that was closed too early. */
const afterKey = /,\s*"[^"\n]*"\s*:\s*$/;

/** The outermost JSON objects amid other text, and those of a list. Nothing inside malformed JSON counts as one. */
export function jsonIn(text: string): FoundJson[] {
  return stretchesIn(text, /\{|\[(?=\s*\{)/g, (stretch, _, start): FoundJson[] | undefined => {
    const isPart = afterKey.test(text.slice(Math.max(0, start - 200), start));
    const value = isPart ? undefined : structureOf(stretch);
    if (value)
      return [value]
        .flat(limits.nestingDepth)
        .flatMap((item) => (isObject(item) ? { text: stretch, object: item } : []));
    return meantAsJson.test(stretch) ? [{ text: stretch }] : undefined;
  }).flat();
}

/**
 * What `read` makes of the outermost stretches from an opening bracket to its partner, or to the end of the text with
 * `open` brackets unclosed. Where it gives `undefined`, the search goes on inside that stretch.
 */
export function stretchesIn<T>(
  text: string,
  opening: RegExp,
  read: (stretch: string, open: number, start: number) => T | undefined,
): T[] {
  const found: T[] = [];
  // A stretch that is passed over is read again from its next bracket; this keeps the whole linear.
  let allowance = limits.nestingDepth * text.length;
  let next = 0;
  for (const { index: start } of text.matchAll(opening)) {
    if (start < next) continue;
    const { end, open } = stretchFrom(text, start);
    allowance -= end - start;
    if (allowance < 0) {
      throw new WhetstoneError("LIMIT_EXCEEDED", `The text nests braces more than ${limits.nestingDepth} levels deep.`);
    }
    const value = read(text.slice(start, end), open, start);
    if (value === undefined) continue;
    found.push(value);
    next = end;
  }
  return found;
}

function stretchFrom(text: string, start: number): { end: number; open: number } {
  const [opening, closing] = text[start] === "[" ? "[]" : "{}";
  let open = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') inString = !inString;
    else if (inString) at += Number(char === "\\");
    else if (char === opening) open++;
    else if (char === closing && --open === 0) return { end: at + 1, open };
  }
  return { end: text.length, open };
}

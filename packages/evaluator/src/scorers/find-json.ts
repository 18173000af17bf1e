import { limits } from "@x/core";
import { stretchesIn } from "@x/formats";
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

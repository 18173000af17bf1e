import { limits, WhetstoneError } from "@x/core";
import { type Encoding, layersOf } from "./decode.js";
import { type Folded, fold, type Span } from "./fold.js";

export type Located<Found> = Found & {
  /** The decodings that uncovered it, the outermost first. Absent for plain text. */
  readonly encodings?: readonly Encoding[];
};

const deepestEncoding = 3;

export function checkText(text: string): void {
  if (typeof text !== "string") {
    throw new WhetstoneError("INVALID_ARGUMENT", `The text is ${text === null ? "null" : typeof text}, not a string.`, {
      hint: "Pass each message's or chunk's text by itself.",
    });
  }
  if (text.length > limits.scanLength) {
    throw new WhetstoneError("LIMIT_EXCEEDED", `The text has ${text.length} characters, over ${limits.scanLength}.`, {
      hint: "Pass it in parts.",
    });
  }
}

/** Runs `find` on a text and on every text encoded within it. All spans are in the text given. */
export function search<Found extends Span>(
  text: string,
  find: (folded: Folded) => Found[],
  depth = 0,
): Located<Found>[] {
  const folded = fold(text);
  const found: Located<Found>[] = find(folded);
  if (depth === deepestEncoding) return found;
  for (const layer of layersOf(folded)) {
    for (const inner of search(layer.text, find, depth + 1)) {
      found.push({ ...inner, ...layer.locate(inner), encodings: [layer.encoding, ...(inner.encodings ?? [])] });
    }
  }
  return found;
}

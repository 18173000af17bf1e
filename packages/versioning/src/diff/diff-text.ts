import { WhetstoneError } from "@x/core";
import { type Effort, hunksOf, linesOf } from "./hunks.js";

export interface TextEdit {
  /** An offset into the first text, in UTF-16 code units. */
  readonly at: number;
  readonly remove: string;
  readonly insert: string;
}

export interface DiffOptions {
  /** Default: `line`. A character is a code point. */
  readonly by?: "line" | "word" | "character";
}

const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const word = new RegExp(String.raw`(?:(?![${unspaced}])[\p{L}\p{M}\p{N}_]){1,200}|[ \t]+|.`, "gsu");
const splitters = {
  line: undefined,
  word: (text: string) => text.match(word) ?? [],
  character: (text: string) => [...text],
};
/** Changed lines are split further until this many characters were. */
const mostRefined = 1_000_000;

/** Gives the edits from one text to another, in order and never overlapping. `effort` bounds all its calls together. */
export function textDiffer({ by = "line" }: DiffOptions, effort: Effort): (a: string, b: string) => TextEdit[] {
  if (!Object.hasOwn(splitters, by)) {
    throw new WhetstoneError("INVALID_ARGUMENT", `A diff is by "line", "word" or "character", not "${by}".`);
  }
  const split = splitters[by];
  let refined = 0;
  return (a, b) =>
    editsOf(linesOf(a), linesOf(b), 0, effort).flatMap((edit) => {
      const { at, remove, insert } = edit;
      if (!split || !remove || !insert) return edit;
      if (refined + remove.length + insert.length > mostRefined) {
        effort.coarse = true;
        return edit;
      }
      refined += remove.length + insert.length;
      return editsOf(split(remove), split(insert), at, effort);
    });
}

function editsOf(a: string[], b: string[], offset: number, effort: Effort): TextEdit[] {
  let [passed, at] = [0, offset];
  return hunksOf(a, b, effort).map(({ start, end, items }) => {
    while (passed < start) at += (a[passed++] as string).length;
    return { at, remove: a.slice(start, end).join(""), insert: items.join("") };
  });
}

/** Fails with CONFLICT where the text does not hold what an edit removes. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let [result, passed] = ["", 0];
  for (const { at, remove, insert } of edits) {
    if (!(at >= passed && at <= text.length && text.startsWith(remove, at))) {
      throw new WhetstoneError("CONFLICT", `The edit at offset ${at} does not fit this text.`, {
        hint: "Apply a diff to the text that it was made from.",
      });
    }
    result += text.slice(passed, at) + insert;
    passed = at + remove.length;
  }
  return result + text.slice(passed);
}

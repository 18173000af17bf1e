import { foldText } from "./normalize.js";

let segmenter: Intl.Segmenter | undefined;

// On Node 20 the segmenter's time grows with the square of a text's length, so it gets a piece at a time.
const piece = /.{1,400}(?:[ 。、]|$)|.{1,400}/gsu;

/** The folded words of a text, in any script, also one that is written without spaces. */
export function wordsOf(text: string): string[] {
  // A fixed locale keeps scores the same on every machine.
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  const words: string[] = [];
  for (const [part] of foldText(text).replaceAll("’", "'").matchAll(piece)) {
    for (const { segment, isWordLike } of segmenter.segment(part)) if (isWordLike) words.push(segment);
  }
  return words;
}

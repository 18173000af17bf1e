import { foldText, minus, signedWord } from "./normalize.js";

let segmenter: Intl.Segmenter | undefined;

// On Node 20 the segmenter's time grows with the square of a text's length, so it gets a piece at a time.
const piece = /.{1,400}(?:[ 。、]|$)|.{1,400}/gsu;

const digits = String.raw`(?<!\d[.,]?)\d+(?:[.,]\d+)*`;
const money = String.raw`(?:${minus})?(?:\p{Sc} ?-?${digits}|${digits} ?\p{Sc}(?!\d))`;
/** Words that would mean something else without their punctuation, which the segmenter drops. */
const punctuated = new RegExp(String.raw`(${money}|${minus}${digits}|${signedWord}|(?<!\p{Ll})non-\p{Ll}+)`, "u");

/** The folded words of a text, in any script, also one that is written without spaces. */
export function wordsOf(text: string): string[] {
  // Splitting by a group puts its matches at the odd positions.
  return foldText(text)
    .split(punctuated)
    .flatMap((part, at) => (at % 2 === 1 ? currencyFirst(part) : plainWordsOf(part)));
}

/** "5 €" and "€5" are one word. */
function currencyFirst(word: string): string {
  return (/\p{Sc}/u.exec(word)?.[0] ?? "") + word.replace(/[\p{Sc} ]/gu, "");
}

function plainWordsOf(text: string): string[] {
  if (/^[a-z ]*$/.test(text)) return text.split(" ").filter(Boolean);
  // A fixed locale keeps scores the same on every machine.
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  const words: string[] = [];
  for (const [part] of text.matchAll(piece)) {
    for (const { segment, isWordLike } of segmenter.segment(part)) if (isWordLike) words.push(segment);
  }
  return words;
}

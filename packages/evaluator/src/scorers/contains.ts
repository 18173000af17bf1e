import { WhetstoneError } from "@x/core";
import { quoted } from "../data/table.js";
import { foldText, normalizeAnswer } from "./normalize.js";
import { type Scorer, scorerOf, shown } from "./scorer.js";
import { wordsOf } from "./words.js";

/**
 * Marks the ends of numbers and of words in scripts that have case, so that "no" is not found in "not" nor "4" in
 * "4.5". Chinese has no such ends, and Arabic joins "and" and "the" to a word, so there any position counts.
 */
function bounded(folded: string): string {
  return folded.replace(/\d+(?:[.,]\d+)*|\p{Ll}+/gu, "\0$&\0");
}

function finderIn(output: string): (text: string) => boolean {
  const haystack = bounded(foldText(output));
  return (text) => haystack.includes(bounded(normalizeAnswer(text)));
}

/** 1 when the output holds `text`, or without one the row's answer. */
export function containsText(text?: string): Scorer {
  if (text !== undefined) requireWords([text]);
  const id = text === undefined ? "contains" : `contains:${text}`;
  return scorerOf(id, { needsExpected: text === undefined }, ({ output, expected }) =>
    finderIn(output)(text ?? expected)
      ? { score: 1 }
      : { score: 0, reason: `The answer should contain ${shown(text ?? expected)}.` },
  );
}

/** The share of `keywords` that the output holds. Without any, the distinct words of the row's answer. */
export function keywordRelevance(keywords?: readonly string[]): Scorer {
  if (keywords) requireWords(keywords);
  const id = keywords ? `keywords:${JSON.stringify(keywords)}` : "keywords";
  return scorerOf(id, { needsExpected: !keywords }, ({ output, expected }) => {
    const wanted = [...new Set(keywords ?? wordsOf(expected))];
    if (wanted.length === 0) throw new WhetstoneError("INVALID_DATA", "The row's answer holds no word.");
    const words = new Set(keywords ? [] : wordsOf(output));
    const has = keywords ? finderIn(output) : (word: string) => words.has(word);
    const missing = wanted.filter((keyword) => !has(keyword));
    if (missing.length === 0) return { score: 1 };
    return { score: 1 - missing.length / wanted.length, reason: `The answer should mention ${quoted(missing)}.` };
  });
}

function requireWords(texts: readonly string[]): void {
  if (texts.length > 0 && texts.every((text) => foldText(text) !== "")) return;
  throw new WhetstoneError("INVALID_ARGUMENT", "A text to look for is blank, so every answer would hold it.");
}

import { WhetstoneError } from "@x/core";
import { quoted } from "../data/table.js";
import { answersFor, bestOf, byAnswer } from "./accepted.js";
import { firstDifference, structureOf } from "./json-value.js";
import { foldText, minus, normalizeAnswer, signedWord } from "./normalize.js";
import { type Scorer, scorerOf, shown } from "./scorer.js";
import { wordsOf } from "./words.js";

const number = String.raw`(?:${minus}\p{Sc}?)?\d+(?:[.,/:]\d+)*`;
const word = String.raw`\p{Ll}[\p{Ll}\p{M}]*(?:[-_]\p{Ll}[\p{Ll}\p{M}]*|(?<=n)'t(?!\p{Ll}))*`;
const unit = new RegExp(`${number}|${signedWord}|${word}`, "gu");

/**
 * Marks the starts and ends of numbers and of words in scripts that have case, so that "no" is not found in "not" nor
 * "4" in "4.5". Chinese has no such ends, and Arabic joins "and" and "the" to a word, so there any position counts.
 * A hyphen ends a word but starts none: "billing" is in "billing-related", and "toxic" is not in "non-toxic".
 */
function bounded(folded: string): string {
  return folded.replace(unit, (found) => `\0${found.replace(/-(?=\p{Ll})(?!(?:free|less)\b)/gu, "\x01-")}\x01`);
}

function finderIn(output: string): (text: string) => boolean {
  const haystack = bounded(foldText(output));
  return (text) => haystack.includes(bounded(normalizeAnswer(text)));
}

/** 1 when the output holds `text`, or without one any answer that the row accepts. */
export function containsText(text?: string): Scorer {
  if (text !== undefined) requireWords([text]);
  const id = text === undefined ? "contains" : `contains:${text}`;
  return scorerOf(id, text === undefined ? byAnswer : { ideal: () => ({ output: text }) }, ({ output, expected }) => {
    const holds = finderIn(output);
    return bestOf(text === undefined ? answersFor({ output, expected }) : [text], (wanted) =>
      holds(wanted) || (wanted === expected && isSameJson(output, wanted))
        ? { score: 1 }
        : { score: 0, reason: `The answer should contain ${shown(wanted)}.` },
    );
  });
}

/** JSON that is spaced or ordered in another way holds the answer too. */
function isSameJson(output: string, answer: string): boolean {
  const wanted = structureOf(answer);
  return wanted !== undefined && firstDifference(structureOf(output), wanted) === undefined;
}

/** The share of `keywords` that the output holds. Without any, the distinct words of the row's answer. */
export function keywordRelevance(keywords?: readonly string[]): Scorer {
  if (keywords) requireWords(keywords);
  const id = keywords ? `keywords:${JSON.stringify(keywords)}` : "keywords";
  const ideal = (expected: string) => ({ output: keywords?.join(", ") ?? expected });
  return scorerOf(id, { needsExpected: !keywords, ideal }, ({ output, expected }) => {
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

import { quoted } from "../data/table.js";
import { comparing } from "./accepted.js";
import { normalizeAnswer } from "./normalize.js";
import { type Scorer, shown } from "./scorer.js";
import { wordsOf } from "./words.js";

/** The harmonic mean of the precision and the recall of the output's words. A repeated word counts each time. */
export function tokenF1(): Scorer {
  return overlap("f1", wordsOf, (shared, differing) => (2 * shared) / (2 * shared + differing));
}

/** The distinct words that the output and the answer share, out of all that either has. */
export function jaccardSimilarity(): Scorer {
  const distinct = (text: string) => [...new Set(wordsOf(text))];
  return overlap("jaccard", distinct, (shared, differing) => shared / (shared + differing));
}

function overlap(
  id: string,
  split: (text: string) => string[],
  measure: (shared: number, differing: number) => number,
) {
  return comparing(id, (output, expected) => {
    const [found, wanted] = [split(output), split(expected)];
    if (wanted.length === 0) {
      // An answer such as "+" or an emoji has no words to share.
      const same = normalizeAnswer(output) === normalizeAnswer(expected);
      return same ? { score: 1 } : { score: 0, reason: `The answer should be ${shown(expected)}.` };
    }
    const [missing, extra] = [without(wanted, found), without(found, wanted)];
    const faults = [
      ...(missing.length > 0 ? [`Missing words: ${quoted(missing)}.`] : []),
      ...(extra.length > 0 ? [`Extra words: ${quoted(extra)}.`] : []),
    ];
    const score = measure(wanted.length - missing.length, missing.length + extra.length);
    return { score, reason: faults.join(" ") || undefined };
  });
}

/** Each of `others` cancels one of `words`. */
function without(words: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of others) counts.set(word, (counts.get(word) ?? 0) + 1);
  return words.filter((word) => {
    const count = counts.get(word) ?? 0;
    counts.set(word, count - 1);
    return count <= 0;
  });
}

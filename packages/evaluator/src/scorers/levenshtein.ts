import { limits, WhetstoneError } from "@x/core";
import { distance } from "fastest-levenshtein";
import { comparing } from "./accepted.js";
import { normalizeAnswer } from "./normalize.js";
import { type Scorer, shown } from "./scorer.js";

/** Counts UTF-16 units. Its time grows with the product of the lengths, hence the limit. */
export function editDistance(a: string, b: string): number {
  if (a.length * b.length <= limits.editDistanceCells) return distance(a, b);
  const problem = `Texts of ${a.length} and ${b.length} characters are too long for an edit distance.`;
  throw new WhetstoneError("LIMIT_EXCEEDED", problem, { hint: "Score them with f1." });
}

/** 1 less the edit distance between the normalised texts, as a share of the longer one. */
export function levenshteinSimilarity(): Scorer {
  return comparing("levenshtein", (output, expected) => {
    // One unit for each character, so that an emoji or a rare Chinese character is one edit.
    const units = new Map<string, string>();
    const unitOf = (char: string) => {
      if (!units.has(char)) units.set(char, String.fromCharCode(units.size));
      return units.get(char);
    };
    const encode = (text: string) => Array.from(normalizeAnswer(text), unitOf).join("");
    const [found, wanted] = [encode(output), encode(expected)];
    const edits = editDistance(found, wanted);
    if (edits === 0) return { score: 1 };
    const reason = `The answer is ${edits} ${edits === 1 ? "edit" : "edits"} away from ${shown(expected)}.`;
    return { score: 1 - edits / Math.max(found.length, wanted.length), reason };
  });
}

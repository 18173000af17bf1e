import { WhetstoneError } from "@x/core";
import { bestOf, listedAnswers } from "./accepted.js";
import { normalizeAnswer } from "./normalize.js";
import { lastNumeral, type Numeral } from "./numerals.js";
import { type Score, type Scorer, scorerOf } from "./scorer.js";

export interface NumberOptions {
  /** The largest difference that still counts as right. Default: 0. */
  readonly tolerance?: number;
  /** Makes `tolerance` a share of the answer. */
  readonly relative?: boolean;
}

/** 1 when the last number in the output is the last number in the answer, or within `tolerance` of it. */
export function numberMatch(options: NumberOptions = {}): Scorer {
  const { text: margin, allowedFor } = toleranceOf(options);
  const within = margin && `within ${margin} of `;
  const ideal = (expected: string) => ({ output: lastNumeral(answersIn(expected)[0] ?? "")?.text ?? expected });

  return scorerOf(margin ? `number:${margin}` : "number", { needsExpected: true, ideal }, (input) => {
    if (input.expected === "null") return nullMatch(input.output);
    const found = lastNumeral(input.output);
    return bestOf(answersIn(input.expected), (answer) => {
      const wanted = lastNumeral(answer);
      if (!wanted) throw new WhetstoneError("INVALID_DATA", "The row's answer holds no number.");

      if (found && isWithin(found, wanted, allowedFor(wanted.value))) return { score: 1 };
      const reason = `The last number is ${found?.text.slice(0, 60) ?? "missing"}; it should be ${within}${wanted.text}.`;
      return { score: 0, reason };
    });
  });
}

/** `text` is the tolerance as a scorer's argument writes it, and is empty for none. */
export function toleranceOf({ tolerance = 0, relative = false }: NumberOptions) {
  if (!(tolerance >= 0 && tolerance < Infinity)) {
    throw new WhetstoneError("INVALID_ARGUMENT", `A tolerance must be a number of 0 or more, not ${tolerance}.`);
  }
  const text = relative ? `${Number((tolerance * 100).toPrecision(12))}%` : String(tolerance);
  return {
    text: tolerance === 0 ? "" : text,
    allowedFor: (wanted: number) => (relative ? tolerance * Math.abs(wanted) : tolerance),
  };
}

/** Of a list such as ["4", "four"], only the answers that hold a number can be compared. */
function answersIn(expected: string): string[] {
  const numbers = listedAnswers(expected)?.filter((answer) => lastNumeral(answer));
  return numbers?.length ? numbers : [expected];
}

function nullMatch(output: string): Score {
  return normalizeAnswer(output) === "null" ? { score: 1 } : { score: 0, reason: "The answer should be null." };
}

function isWithin(found: Numeral, wanted: Numeral, allowed: number): boolean {
  if (found.text === wanted.text) return true;
  const [a, b] = [found.value, wanted.value];
  if (!Number.isFinite(b)) return false;
  // Long whole numbers that differ can round to one double.
  if (allowed === 0 && /^-?\d{16,}$/.test(found.text) && /^-?\d{16,}$/.test(wanted.text)) return false;
  // The slack is for rounding: in binary, 1.01 is not within 0.01 of 1, and 0.3/3 is not 0.1.
  return Math.abs(a - b) <= allowed + Number.EPSILON * (2 * Math.abs(b) + allowed);
}

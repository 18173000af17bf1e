import { WhetstoneError } from "@x/core";
import { asciiDigits } from "./normalize.js";
import { comparing, type Scorer } from "./scorer.js";

export interface NumberOptions {
  /** The largest difference that still counts as right. Default: 0. */
  readonly tolerance?: number;
  /** Makes `tolerance` a share of the answer. */
  readonly relative?: boolean;
}

// A minus sign counts only where it is no hyphen or subtraction, as it is in "COVID-19" and "5-3".
const sign = String.raw`(?:(?<![\w)])-\p{Sc}?)?`;
const digits = String.raw`[1-9]\d{0,2}(?:,\d{3}(?!\d))+(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+`;
const numeral = new RegExp(String.raw`${sign}(?:${digits})(?:[eE][-+]?\d{1,2}\b)?`, "gu");

function lastNumeral(text: string): string | undefined {
  // NFKC would make a 2 of the power in "m²", and a thousands separator of the Chinese comma.
  const plain = asciiDigits(text).replace(/[−－]/g, "-").replaceAll("．", ".");
  return plain
    .match(numeral)
    ?.at(-1)
    ?.replace(/[,\p{Sc}]/gu, "");
}

/** 1 when the last number in the output is the last number in the answer, or within `tolerance` of it. */
export function numberMatch({ tolerance = 0, relative = false }: NumberOptions = {}): Scorer {
  if (!(tolerance >= 0 && tolerance < Infinity)) {
    throw new WhetstoneError("INVALID_ARGUMENT", `A tolerance must be a number of 0 or more, not ${tolerance}.`);
  }
  const margin = relative ? `${Number((tolerance * 100).toPrecision(12))}%` : String(tolerance);
  return comparing(tolerance === 0 ? "number" : `number:${margin}`, ({ output, expected }) => {
    const [found, wanted] = [lastNumeral(output), lastNumeral(expected)];
    if (wanted === undefined) throw new WhetstoneError("INVALID_DATA", "The row's answer holds no number.");
    const allowed = relative ? tolerance * Math.abs(Number(wanted)) : tolerance;
    if (found !== undefined && isWithin(found, wanted, allowed)) return { score: 1 };
    const within = tolerance === 0 ? "" : `within ${margin} of `;
    return {
      score: 0,
      reason: `The last number is ${found?.slice(0, 60) ?? "missing"}; it should be ${within}${wanted}.`,
    };
  });
}

function isWithin(found: string, wanted: string, allowed: number): boolean {
  const [a, b] = [Number(found), Number(wanted)];
  // The slack lets 1.01 be within 0.01 of 1, which in binary it is not.
  if (allowed > 0) return Math.abs(a - b) <= allowed + Number.EPSILON * Math.abs(b) + Number.EPSILON * allowed;
  // Long whole numbers that differ can round to one double.
  const long = Math.abs(b) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(found) && /^-?\d+$/.test(wanted);
  return long ? found === wanted : a === b;
}

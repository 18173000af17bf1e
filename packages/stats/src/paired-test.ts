import { checkBetween, checkUnits } from "./check.js";
import { evidenceAbove, liftOf, lowerBound, mirrored, type PairedUnit, type Tally, tally, totalOf } from "./gaffke.js";
import { normalTail } from "./math/normal.js";
import { signTail } from "./math/sign-tail.js";
import type { Interval } from "./result.js";
import { signFlipTail } from "./sign-flip.js";

type Method = "exact-mcnemar" | "gaffke" | "gaffke-and-sign-flip";

export interface PairedTest {
  /** The candidate's mean score per row minus the baseline's. */
  readonly lift: number;
  /** Has confidence 1 - 2 alpha, and never zero width. */
  readonly interval: Interval;
  /** One-sided, for "the candidate is better": at most alpha exactly when the interval lies above 0. */
  readonly pValue: number;
  /** Where the p-value comes from. The interval is Gaffke's in each case. */
  readonly method: Method;
}

/** Compares two prompts scored in [0, 1] on the same rows. `alpha` is the error allowed on each side. */
export function pairedTest(units: readonly PairedUnit[], { alpha = 0.025 }: { alpha?: number } = {}): PairedTest {
  checkBetween("alpha", alpha, 0, 0.5);
  checkUnits(units);
  const tallies = tally(units);
  const method = methodFor(tallies);
  const better = oneSide(tallies, alpha, method);
  const worse = oneSide(mirrored(tallies), alpha, method);
  return { lift: liftOf(tallies), interval: [better.bound, 0 - worse.bound], pValue: better.pValue, method };
}

function methodFor(tallies: readonly Tally[]): Method {
  if (tallies.some(({ size }) => size !== tallies[0]?.size)) return "gaffke-and-sign-flip";
  const allOrNothing = tallies.every(({ difference, size }) => difference === 0 || Math.abs(difference) === size);
  return allOrNothing ? "exact-mcnemar" : "gaffke";
}

function pValueOf(tallies: readonly Tally[], method: Method): number {
  const withSign = (sign: number) => totalOf(tallies, (unit) => Number(Math.sign(unit.difference) === sign));
  // On wins, ties and losses of one size, Gaffke's p-value is McNemar's, so that it needs no approximation.
  if (method === "exact-mcnemar") return signTail(withSign(1), withSign(-1));
  const gaffke = normalTail(evidenceAbove(tallies)(0));
  // Where a few units dwarf the one that Gaffke's test adds, that test alone rejects too often at a small alpha.
  return method === "gaffke" ? gaffke : Math.max(gaffke, signFlipTail(tallies));
}

function oneSide(tallies: readonly Tally[], alpha: number, method: Method) {
  const pValue = pValueOf(tallies, method);
  const bound = lowerBound(tallies, alpha);
  // The p-value settles on which side of 0 the bound lies, since verdicts are read off the interval.
  return { pValue, bound: pValue <= alpha ? Math.max(bound, Number.EPSILON) : Math.min(bound, 0) };
}

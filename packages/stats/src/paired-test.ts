import { checkBetween, checkUnits } from "./check.js";
import { evidenceAbove, liftOf, lowerBound, mirrored, type PairedUnit, type Tally, tally, totalOf } from "./gaffke.js";
import { normalTail } from "./math/normal.js";
import { signTail } from "./math/sign-tail.js";
import type { Interval } from "./result.js";

export interface PairedTest {
  /** The candidate's mean score per row minus the baseline's. */
  readonly lift: number;
  /** Has confidence 1 - 2 alpha, and never zero width. */
  readonly interval: Interval;
  /** One-sided, for "the candidate is better": at most alpha exactly when the interval lies above 0. */
  readonly pValue: number;
  /** Where the p-value comes from. The interval is Gaffke's in both cases. */
  readonly method: "exact-mcnemar" | "gaffke";
}

/** Compares two prompts scored in [0, 1] on the same rows. `alpha` is the error allowed on each side. */
export function pairedTest(units: readonly PairedUnit[], { alpha = 0.025 }: { alpha?: number } = {}): PairedTest {
  checkBetween("alpha", alpha, 0, 0.5);
  checkUnits(units);
  const tallies = tally(units);
  const exact = tallies.every(
    ({ difference, size }) => size === units[0]?.size && (difference === 0 || Math.abs(difference) === size),
  );
  const better = oneSide(tallies, alpha, exact);
  const worse = oneSide(mirrored(tallies), alpha, exact);
  return {
    lift: liftOf(tallies),
    interval: [better.bound, 0 - worse.bound],
    pValue: better.pValue,
    method: exact ? "exact-mcnemar" : "gaffke",
  };
}

function oneSide(tallies: readonly Tally[], alpha: number, exact: boolean) {
  const withSign = (sign: number) => totalOf(tallies, (unit) => Number(Math.sign(unit.difference) === sign));
  // On wins, ties and losses of one size, Gaffke's p-value is McNemar's, so that it needs no approximation.
  const pValue = exact ? signTail(withSign(1), withSign(-1)) : normalTail(evidenceAbove(tallies)(0));
  const bound = lowerBound(tallies, alpha);
  // The saddlepoint can leave a bound that is all but 0 on the wrong side of it. The p-value settles the side.
  return { pValue, bound: pValue <= alpha ? Math.max(bound, Number.EPSILON) : Math.min(bound, 0) };
}

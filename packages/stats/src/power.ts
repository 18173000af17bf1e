import { checkBetween, checkCount, checkWithin } from "./check.js";
import { findRoot } from "./math/find-root.js";
import { normalCritical } from "./math/normal.js";

export interface PowerOptions {
  /**
   * The mean squared difference per row: for 0/1 scores, the share of rows fixed or broken.
   * No lift comes with less disagreement than its own square, so at least that much is assumed.
   */
  readonly disagreement: number;
  /** One-sided, as in `pairedTest`. */
  readonly alpha?: number;
  /** The wanted chance of a proof, from 0.5 to below 1. */
  readonly power?: number;
}

/** About how many independent rows in all `pairedTest` needs to prove a true `lift` of either sign. Infinity for 0. */
export function rowsNeeded({ lift, ...options }: PowerOptions & { readonly lift: number }): number {
  checkWithin("lift", lift, -1, 1);
  const surplus = surplusFor(options);
  const size = Math.abs(lift);
  let enough = 1;
  while (surplus(enough, size) < 0) {
    enough *= 2;
    if (enough > Number.MAX_SAFE_INTEGER) return Number.POSITIVE_INFINITY;
  }
  return Math.ceil(findRoot((rows) => surplus(rows, size), enough / 2, enough));
}

/** About the smallest true lift that `pairedTest` proves on `rows` independent rows. Infinity if they are too few for any. */
export function detectableLift({ rows, ...options }: PowerOptions & { readonly rows: number }): number {
  checkCount("rows", rows);
  const surplus = surplusFor(options);
  return surplus(rows, 1) < 0 ? Number.POSITIVE_INFINITY : findRoot((lift) => surplus(rows, lift), 0, 1);
}

/** By how much the total difference, on an unlucky sample, exceeds what a proof takes. */
function surplusFor({ disagreement, alpha = 0.025, power = 0.8 }: PowerOptions) {
  checkWithin("disagreement", disagreement, 0, 1);
  checkBetween("alpha", alpha, 0, 0.5);
  checkBetween("power", power, 0, 1);
  checkWithin("power", power, 0.5, 1);
  const [zAlpha, zPower] = [normalCritical(alpha), normalCritical(1 - power)];
  return (rows: number, lift: number) => {
    const square = Math.max(disagreement, lift * lift);
    // Connor's formula for McNemar's test, with a continuity correction of 1. The second leg of the hypotenuse is
    // for the loss that the test adds: however steady the gains, their total must reach log(1 / alpha).
    const needed = 1 + Math.hypot(zAlpha * Math.sqrt(rows * square), Math.log(1 / alpha) - 1);
    return rows * lift - zPower * Math.sqrt(rows * (square - lift * lift)) - needed;
  };
}

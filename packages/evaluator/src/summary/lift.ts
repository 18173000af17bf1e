import { type Interval, pairedTest } from "@x/stats";
import { bothScored, gainOf, type RowPair } from "./pairs.js";
import { isScored, unitsOf } from "./units.js";

/**
 * The lift on the rows that both sides scored. The interval's lower end is as if each row that only one side lost had
 * gone against the candidate, since a candidate may time out on just the rows that it would get wrong.
 */
export function liftInterval(pairs: readonly RowPair[], alpha: number): { lift: number; interval: Interval } {
  const scored = pairs.filter(bothScored);
  const { lift, interval } = pairedTest(unitsOf(scored, gainOf), { alpha });
  if (scored.length === pairs.length) return { lift, interval };
  const known = pairs.filter(({ baseline, candidate }) => isScored(baseline) || isScored(candidate));
  const worstGain = ({ baseline, candidate }: RowPair) => (candidate.score ?? 0) - (baseline.score ?? 1);
  const [lowest] = pairedTest(unitsOf(known, worstGain), { alpha }).interval;
  return { lift, interval: [Math.min(interval[0], lowest), interval[1]] };
}

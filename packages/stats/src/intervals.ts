import { checkList, checkProportion, checkWithin, tailOf } from "./check.js";
import { lowerBound, mirrored, tally } from "./gaffke.js";
import { normalCritical } from "./math/normal.js";
import type { Interval } from "./result.js";

/** Wilson's score interval for a proportion. */
export function wilsonInterval(
  successes: number,
  trials: number,
  { confidence = 0.95 }: { confidence?: number } = {},
): Interval {
  checkProportion(successes, trials);
  const z = normalCritical(tailOf(confidence));
  const centre = (successes + (z * z) / 2) / (trials + z * z);
  const half = (z * Math.sqrt((successes * (trials - successes)) / trials + (z * z) / 4)) / (trials + z * z);
  return [successes === 0 ? 0 : centre - half, successes === trials ? 1 : centre + half];
}

/** An interval for the mean of scores in [0, 1]: Wilson's if all are 0 or 1, otherwise Gaffke's. Never zero width. */
export function meanInterval(scores: ArrayLike<number>, { confidence = 0.95 }: { confidence?: number } = {}): Interval {
  checkList("scores", scores, 1);
  const values = Array.from(scores);
  for (const [index, score] of values.entries()) checkWithin(`scores[${index}]`, score, 0, 1);
  if (values.every((score) => score === 0 || score === 1)) {
    return wilsonInterval(values.filter((score) => score === 1).length, values.length, { confidence });
  }
  const tail = tailOf(confidence);
  // The bound works on [-1, 1].
  const tallies = tally(values.map((score) => ({ difference: 2 * score - 1, size: 1 })));
  return [(1 + lowerBound(tallies, tail)) / 2, (1 - lowerBound(mirrored(tallies), tail)) / 2];
}

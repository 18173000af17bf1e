import { type Tally, totalOf } from "./gaffke.js";
import { normalTail } from "./math/normal.js";

/** Bounds both the number of units that are convolved and the steps of their grid. */
const resolution = 60;

/**
 * The chance of so high a total if each difference were as likely to have the other sign. The largest differences,
 * which can make that total far from normal, are rounded to a grid and convolved; the sum of the rest is taken as normal.
 * Rounding ignores the sign, so it leaves the test valid.
 */
export function signFlipTail(tallies: readonly Tally[]): number {
  const sorted = [...tallies].sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
  const largest = Math.abs(sorted[0]?.difference ?? 0);
  if (largest === 0) return 1;
  const steps = ({ difference }: { difference: number }) => (difference * resolution) / largest;

  let cut = 1;
  let seen = 0;
  for (const unit of sorted) {
    seen += unit.count;
    if (seen <= resolution) continue;
    cut = Math.max(cut, Math.abs(steps(unit)));
    break;
  }

  // The chances of each sum of the large differences that come out positive.
  const chances = new Float64Array(resolution ** 2 + 1).fill(1, 0, 1);
  let [reach, observed] = [0, 0];
  for (const unit of sorted.filter((each) => Math.abs(steps(each)) > cut)) {
    const weight = Math.round(Math.abs(steps(unit)));
    if (unit.difference > 0) observed += unit.count * weight;
    for (let copy = 0; copy < unit.count; copy++) {
      reach += weight;
      for (let sum = reach; sum >= 0; sum--) {
        chances[sum] = ((chances[sum] as number) + (sum < weight ? 0 : (chances[sum - weight] as number))) / 2;
      }
    }
  }

  const rest = sorted.filter((unit) => Math.abs(steps(unit)) <= cut);
  const [restTotal, restSpread] = [totalOf(rest, steps), Math.sqrt(totalOf(rest, (unit) => steps(unit) ** 2))];
  const restReaches = (gap: number) => (restSpread > 0 ? normalTail((restTotal + gap) / restSpread) : Number(gap <= 0));
  const tail = chances.reduce(
    (total, chance, sum) => total + (chance && chance * restReaches(2 * (observed - sum))),
    0,
  );
  return Math.min(1, tail);
}

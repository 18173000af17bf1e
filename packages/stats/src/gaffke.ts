import { findRoot } from "./math/find-root.js";
import { normalCritical } from "./math/normal.js";

/** Rows that stand or fall together, such as duplicates or the turns of one conversation. */
export interface PairedUnit {
  /** The sum over the unit's rows of the candidate's score minus the baseline's. */
  readonly difference: number;
  /** The number of rows. */
  readonly size: number;
}

/** `count` equal units. */
export interface Tally extends PairedUnit {
  readonly count: number;
}

/** Most data have a handful of distinct units, which makes each later pass all but free. */
export function tally(units: readonly PairedUnit[]): Tally[] {
  const bySize = new Map<number, Map<number, number>>();
  for (const { difference, size } of units) {
    const counts = bySize.get(size) ?? new Map<number, number>();
    bySize.set(size, counts.set(difference, (counts.get(difference) ?? 0) + 1));
  }
  return [...bySize].flatMap(([size, counts]) =>
    [...counts].map(([difference, count]) => ({ difference, size, count })),
  );
}

/** The same units with candidate and baseline swapped. */
export function mirrored(tallies: readonly Tally[]): Tally[] {
  return tallies.map(({ difference, size, count }) => ({ difference: -difference, size, count }));
}

export function totalOf(tallies: readonly Tally[], value: (unit: PairedUnit) => number): number {
  return tallies.reduce((total, unit) => total + unit.count * value(unit), 0);
}

export function liftOf(tallies: readonly Tally[]): number {
  return totalOf(tallies, (unit) => unit.difference) / totalOf(tallies, (unit) => unit.size);
}

/**
 * Gaffke's test that the true lift exceeds a given one, as a z-score. Add one unit that lost on every row, and
 * weight all units by independent exponentials: the p-value is the chance that the weighted lift is at most the given
 * one. The added unit stands for the rare disaster that a sample can miss, which is what breaks the t-test, the
 * bootstrap and the sign-flip test on skewed scores.
 */
export function evidenceAbove(tallies: readonly Tally[]): (lift: number) => number {
  // The size of the average row's unit. The largest size would let one duplicate row double the added loss.
  const size = totalOf(tallies, (unit) => unit.size ** 2) / totalOf(tallies, (unit) => unit.size);
  const all = [...tallies, { difference: -size, size, count: 1 }];
  const counts = Float64Array.from(all, (unit) => unit.count);
  const residuals = new Float64Array(all.length);
  return (lift) => {
    all.forEach((unit, index) => {
      residuals[index] = unit.difference / size - lift * (unit.size / size);
    });
    return saddlepointScore(residuals, counts);
  };
}

/** The lowest lift that the test does not reject at the one-sided level `alpha`. */
export function lowerBound(tallies: readonly Tally[], alpha: number): number {
  const evidence = evidenceAbove(tallies);
  const critical = normalCritical(alpha);
  return findRoot((lift) => critical - evidence(lift), -1, liftOf(tallies));
}

/** The z whose upper tail is P(Σ value × Gamma(count) ≤ 0), by Barndorff-Nielsen's saddlepoint formula r*. */
function saddlepointScore(values: Float64Array, counts: Float64Array): number {
  const sum = (term: (value: number) => number) => {
    let total = 0;
    for (let index = 0; index < values.length; index++)
      total += (counts[index] as number) * term(values[index] as number);
    return total;
  };
  let [least, most] = [0, 0];
  for (const value of values) {
    if (value < least) least = value;
    if (value > most) most = value;
  }
  if (most < 1e-100) return Number.NEGATIVE_INFINITY;
  if (least === 0) return Number.POSITIVE_INFINITY;

  const tilt = saddlepoint(values, counts, -1 / most, -1 / least);
  const u = tilt * Math.sqrt(sum((value) => (value / (1 + tilt * value)) ** 2));
  // The formula is 0/0 at the centre, where its limit is a sixth of the skewness.
  if (Math.abs(u) < 1e-4) return u - sum((value) => value ** 3) / sum((value) => value ** 2) ** 1.5 / 3;
  const r = Math.sign(tilt) * Math.sqrt(2 * sum((value) => Math.log1p(tilt * value)));
  return r + Math.log(u / r) / r;
}

/** Maximises Σ count × log(1 + tilt × value) between its two poles, by Newton's method inside a shrinking bracket. */
function saddlepoint(values: Float64Array, counts: Float64Array, low: number, high: number): number {
  for (let tilt = 0; ; ) {
    let [slope, curvature] = [0, 0];
    for (let index = 0; index < values.length; index++) {
      const term = 1 / (1 / (values[index] as number) + tilt);
      slope += (counts[index] as number) * term;
      curvature += (counts[index] as number) * term * term;
    }
    const next = tilt + slope / curvature;
    if (slope * slope <= 1e-16 * curvature) return next;
    if (slope > 0) low = tilt;
    else high = tilt;
    tilt = next > low && next < high ? next : (low + high) / 2;
    if (!(tilt > low && tilt < high)) return tilt;
  }
}

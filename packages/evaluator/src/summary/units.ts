import { type Interval, mean, meanInterval, type PairedUnit, pairedTest } from "@x/stats";
import { type Row, unitOf } from "../row.js";
import type { RowResult } from "../row-result.js";

export type Scored = RowResult & { readonly score: number };

export function isScored(result: RowResult): result is Scored {
  return result.score !== undefined;
}

/** Adds up `value` over the rows of each group, and over the copies of each row. */
export function unitsOf<T extends { readonly row: Row }>(
  items: readonly T[],
  value: (item: T) => number,
): PairedUnit[] {
  const units = new Map<string, PairedUnit>();
  for (const item of items) {
    const unit = unitOf(item.row);
    const { difference = 0, size = 0 } = units.get(unit) ?? {};
    units.set(unit, { difference: difference + value(item), size: size + 1 });
  }
  return [...units.values()];
}

/** The mean score and its 95% interval, in which related rows are one piece of evidence. */
export function scoreOf(results: readonly Scored[]): { score: number; interval: Interval } {
  const scores = results.map((result) => result.score);
  const score = mean(scores);
  if (new Set(results.map(({ row }) => unitOf(row))).size === results.length) {
    return { score, interval: meanInterval(scores) };
  }
  // The paired test bounds a mean of values from -1 to 1, so the scores are stretched to that range and back.
  const [lower, upper] = pairedTest(unitsOf(results, (result) => 2 * result.score - 1)).interval;
  return { score, interval: [(1 + lower) / 2, (1 + upper) / 2] };
}

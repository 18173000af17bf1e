import { checkProportion } from "./check.js";
import { wilsonInterval } from "./intervals.js";
import { normalTail } from "./math/normal.js";
import type { Interval, Statistic } from "./result.js";

export interface Proportion {
  readonly successes: number;
  readonly trials: number;
}

export interface TwoProportionTest {
  /** The candidate's rate minus the baseline's. */
  readonly lift: number;
  /** Newcombe's interval, which is built from the two Wilson intervals. */
  readonly interval: Interval;
  readonly z: number;
  /** Two-sided. */
  readonly pValue: number;
}

/** The pooled z-test on two independent proportions. It holds for one look at the data, not for repeated ones. */
export function twoProportionTest(
  baseline: Proportion,
  candidate: Proportion,
  options: { confidence?: number } = {},
): Statistic<TwoProportionTest> {
  const [a, b] = [summarise("baseline", baseline, options), summarise("candidate", candidate, options)];
  const successes = baseline.successes + candidate.successes;
  const trials = baseline.trials + candidate.trials;
  if (successes === 0 || successes === trials) return { defined: false, reason: "Every trial has the same outcome." };
  const lift = b.rate - a.rate;
  const z = lift / Math.sqrt((successes * (trials - successes)) / (trials * baseline.trials * candidate.trials));
  const interval: Interval = [lift - Math.hypot(b.below, a.above), lift + Math.hypot(b.above, a.below)];
  return { defined: true, lift, interval, z, pValue: 2 * normalTail(Math.abs(z)) };
}

function summarise(name: string, proportion: Proportion, options: { confidence?: number }) {
  checkProportion(proportion?.successes, proportion?.trials, `${name}.`);
  const rate = proportion.successes / proportion.trials;
  const [lower, upper] = wilsonInterval(proportion.successes, proportion.trials, options);
  return { rate, below: rate - lower, above: upper - rate };
}

import { mean } from "simple-statistics";
import { finiteNumbers, tailOf } from "./check.js";
import { studentCritical, studentTail } from "./math/student.js";
import type { Interval, Statistic } from "./result.js";

export interface WelchTest {
  /** The candidate's mean minus the baseline's. */
  readonly lift: number;
  readonly interval: Interval;
  readonly t: number;
  readonly degreesOfFreedom: number;
  /** Two-sided. */
  readonly pValue: number;
}

/** Welch's t-test on two independent samples of any finite numbers. */
export function welchTest(
  baseline: ArrayLike<number>,
  candidate: ArrayLike<number>,
  { confidence = 0.95 }: { confidence?: number } = {},
): Statistic<WelchTest> {
  const tail = tailOf(confidence);
  const [first, second] = [finiteNumbers("baseline", baseline), finiteNumbers("candidate", candidate)];
  if (first.length < 2 || second.length < 2) return { defined: false, reason: "Each sample needs two values." };
  const [a, b] = [summarise(first), summarise(second)];
  const variance = a.variance + b.variance;
  if (!Number.isFinite(variance)) return { defined: false, reason: "The values are too large to square." };
  const error = Math.sqrt(variance);
  // A spread of the size of the means' rounding error is none: the mean of many 0.1s is not quite 0.1.
  if (error <= 10 * Number.EPSILON * Math.max(Math.abs(a.mean), Math.abs(b.mean))) {
    return { defined: false, reason: "Neither sample varies." };
  }
  const lift = b.mean - a.mean;
  const t = lift / error;
  const degreesOfFreedom = 1 / ((a.variance / variance) ** 2 / a.degrees + (b.variance / variance) ** 2 / b.degrees);
  const half = error * studentCritical(tail, degreesOfFreedom);
  const pValue = 2 * studentTail(t, degreesOfFreedom);
  return { defined: true, lift, interval: [lift - half, lift + half], t, degreesOfFreedom, pValue };
}

/** `variance` is that of the mean. */
function summarise(values: number[]) {
  const [centre, degrees] = [mean(values), values.length - 1];
  // The library compensates the sum in `mean` but not in `sampleVariance`, which loses digits on long samples.
  return { mean: centre, variance: mean(values.map((value) => (value - centre) ** 2)) / degrees, degrees };
}

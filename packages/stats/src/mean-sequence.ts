import { check, checkBetween, checkWithin } from "./check.js";
import { findRoot } from "./math/find-root.js";
import type { Interval } from "./result.js";

/**
 * A betting confidence sequence for a bounded mean (Waudby-Smith and Ramdas, arXiv 2010.09686). It is plain JSON of a
 * fixed size, which observing changes in place.
 */
export interface MeanSequence {
  readonly range: Interval;
  /** The mean that `sequenceSide` tests. */
  readonly against: number;
  count: number;
  sum: number;
  /** Absent where they are the usual ones. */
  readonly stakes?: readonly number[];
  /** The capital of each stake, bet on a mean above `against` and on one below. */
  readonly above: number[];
  readonly below: number[];
  /** How many values fell on each of evenly spaced points of the range. */
  readonly weights: number[];
}

/**
 * Each gambler always risks one share of their capital, and the test takes their mean. Some stake is within a factor
 * of √2 of the best, which costs far fewer observations than learning it. Stored sequences depend on these.
 */
const usualStakes = [0.8, 0.4, 0.2, 0.1, 0.05, 0.025, 0.0125];
const steps = 200;

interface SequenceOptions {
  readonly range?: Interval;
  readonly against?: number;
  /** Shares of capital, between 0 and 1. A few large ones settle a large difference sooner, and a small one later. */
  readonly stakes?: readonly number[];
}

export function meanSequence({ range = [0, 1], against, stakes }: SequenceOptions = {}): MeanSequence {
  const [low, high] = range;
  check(Number.isFinite(high - low) && low < high, "range", range, "a lower and a higher number");
  const mean = against ?? (low + high) / 2;
  checkBetween("against", mean, low, high);
  for (const stake of stakes ?? []) checkBetween("stakes", stake, 0, 1);
  const capital = () => (stakes ?? usualStakes).map(() => 1);
  const weights = Array<number>(steps + 1).fill(0);
  return {
    range: [low, high],
    against: mean,
    ...(stakes && { stakes }),
    count: 0,
    sum: 0,
    above: capital(),
    below: capital(),
    weights,
  };
}

export function observeValue(sequence: MeanSequence, value: number): void {
  const { range, against, above, below, weights, stakes = usualStakes } = sequence;
  const low = range[0];
  const high = range[1];
  if (!(typeof value === "number" && value >= low && value <= high)) checkWithin("value", value, low, high);
  sequence.count++;
  sequence.sum += value;
  bet(above, stakes, (value - against) / (against - low));
  bet(below, stakes, (against - value) / (high - against));
  // Sharing a value between its two neighbours keeps the mean, and by Jensen's inequality can only lower a capital.
  const place = ((value - low) / (high - low)) * steps;
  const left = Math.min(Math.floor(place), steps - 1);
  weights[left] = (weights[left] as number) + (left + 1 - place);
  weights[left + 1] = (weights[left + 1] as number) + (place - left);
}

function bet(capital: number[], stakes: readonly number[], gain: number): void {
  for (let at = 0; at < stakes.length; at++) {
    const next = (capital[at] as number) * (1 + (stakes[at] as number) * gain);
    // JSON has no infinity, and subnormal numbers are slow. Giving capital away keeps the test valid.
    capital[at] = next < 1e-300 ? 0 : Math.min(next, 1e300);
  }
}

/** Where the mean is proven to lie. However often it is asked, each answer is ever wrong with a chance of `alpha`. */
export function sequenceSide({ above, below }: MeanSequence, alpha: number): "above" | "below" | undefined {
  if (!(alpha > 0 && alpha < 0.5)) checkBetween("alpha", alpha, 0, 0.5);
  if (isRich(above, alpha)) return "above";
  return isRich(below, alpha) ? "below" : undefined;
}

/** The share of the evidence that proving the mean to lie on `side` takes, from 0 to 1. It can fall as well as rise. */
export function sequenceProgress(sequence: MeanSequence, side: "above" | "below", alpha: number): number {
  const total = sequence[side].reduce((sum, capital) => sum + capital, 0);
  return Math.min(1, Math.max(0, Math.log(total / sequence[side].length) / -Math.log(alpha)));
}

/** By Ville's inequality a fair game ever multiplies capital by 1 / alpha with a chance of at most alpha. */
function isRich(capital: readonly number[], alpha: number): boolean {
  let total = 0;
  for (let at = 0; at < capital.length; at++) total += capital[at] as number;
  return total * alpha >= capital.length;
}

/** The means that no bet has refuted. With confidence 1 − 2 `alpha`, all of a sequence's intervals hold the mean. */
export function sequenceInterval(sequence: MeanSequence, alpha: number): Interval {
  const { range, against, weights, stakes = usualStakes } = sequence;
  const [low, high] = range;
  const side = sequenceSide(sequence, alpha);
  const lower = low + (high - low) * lowerEnd(weights, stakes, alpha);
  const upper = high - (high - low) * lowerEnd(weights.toReversed(), stakes, alpha);
  // The capital at `against` is exact, so it may be a hair ahead of the one from the weights.
  return [side === "above" ? Math.max(lower, against) : lower, side === "below" ? Math.min(upper, against) : upper];
}

function lowerEnd(weights: readonly number[], stakes: readonly number[], alpha: number): number {
  const seen: { value: number; weight: number }[] = [];
  for (const [at, weight] of weights.entries()) if (weight > 0) seen.push({ value: at / steps, weight });
  const shortfall = (mean: number) => {
    const logs = stakes.map((stake) =>
      seen.reduce((sum, { value, weight }) => sum + weight * Math.log1p(stake * (value / mean - 1)), 0),
    );
    const most = Math.max(...logs);
    const total = logs.reduce((sum, log) => sum + Math.exp(log - most), 0);
    return -Math.log((alpha * total) / stakes.length) - most;
  };
  const least = 1e-12;
  const root = findRoot(shortfall, least, 1);
  return root === least ? 0 : root;
}

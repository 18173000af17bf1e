import type { BlindTest } from "@x/core";
import { meanSequence, observeValue, sequenceInterval, sequenceProgress, sequenceSide } from "@x/stats";

/** How one input came out for the candidate. */
export type Result = "same" | "wins" | "losses" | "ties" | "unjudged";

export type Standing = Pick<BlindTest, Result | "rows" | "nearness" | "verdict" | "noWorse" | "lift" | "interval"> & {
  readonly isSettled: boolean;
};

const gains = { same: 0, wins: 1, losses: -1, ties: 0, unjudged: undefined };
/** The best stake is the candidate's lead among the pairs that have a winner. People tire before a lead under a tenth is proven. */
const stakes = [0.75, 0.5, 0.3, 0.15];

/**
 * Reads the results in order, up to the first that settles the test. An input with no judgment counts as a loss for the
 * lower end and as a win for the upper end. Each end is thus never bolder than with the true judgment, whatever the
 * reason for which that is missing.
 */
export function standingOf(results: Iterable<Result>, { alpha, margin }: { alpha: number; margin: number }): Standing {
  const sequence = () => meanSequence({ range: [-1, 1], against: -margin, stakes });
  const [worst, best] = [sequence(), sequence()];
  const counts = { same: 0, wins: 0, losses: 0, ties: 0, unjudged: 0 };
  let [isAbove, isBelow] = [false, false];
  for (const result of results) {
    counts[result]++;
    observeValue(worst, gains[result] ?? -1);
    observeValue(best, gains[result] ?? 1);
    [isAbove, isBelow] = [sequenceSide(worst, alpha) === "above", sequenceSide(best, alpha) === "below"];
    if (isAbove || isBelow) break;
  }
  const interval = [sequenceInterval(worst, alpha)[0], sequenceInterval(best, alpha)[1]] as const;
  const isBetter = margin === 0 ? isAbove : interval[0] > 0;
  return {
    ...counts,
    rows: worst.count,
    isSettled: isAbove || isBelow,
    nearness: Math.max(sequenceProgress(worst, "above", alpha), sequenceProgress(best, "below", alpha)),
    verdict: isBetter ? "better" : isBelow || interval[1] < 0 ? "worse" : "not-proven",
    noWorse: isAbove,
    lift: (counts.wins - counts.losses) / Math.max(1, worst.count - counts.unjudged),
    interval,
  };
}

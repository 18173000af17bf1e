import { checkBetween, checkWithin } from "./check.js";
import { type MeanSequence, meanSequence, observeValue } from "./mean-sequence.js";

/** A sequence whose mean is the candidate's score minus the baseline's, where a coin gave each unit its arm. */
export interface LiftSequence extends MeanSequence {
  /** The chance of getting the candidate. */
  readonly share: number;
  readonly baseline: { count: number; sum: number };
  readonly candidate: { count: number; sum: number };
}

export function liftSequence({ share, against = 0 }: { share: number; against?: number }): LiftSequence {
  checkBetween("share", share, 0, 1);
  checkBetween("against", against, -1, 1);
  const most = 1 / Math.min(share, 1 - share);
  const none = () => ({ count: 0, sum: 0 });
  return { ...meanSequence({ range: [-most, most], against }), share, baseline: none(), candidate: none() };
}

/** Takes one unit's score from 0 to 1. The order of units must not depend on their arms. */
export function observeScore(sequence: LiftSequence, arm: "baseline" | "candidate", score: number): void {
  if (!(typeof score === "number" && score >= 0 && score <= 1)) checkWithin("score", score, 0, 1);
  const { share, baseline, candidate } = sequence;
  // Weighting by the arm's chance makes the expected value the lift, whatever is subtracted first, as long as it
  // was known beforehand. This mix of the arms' means so far gives the least variance.
  const centre = Math.min(1, (1 - share) * meanSoFar(candidate) + share * meanSoFar(baseline));
  observeValue(sequence, arm === "candidate" ? (score - centre) / share : (centre - score) / (1 - share));
  const own = arm === "candidate" ? candidate : baseline;
  own.count++;
  own.sum += score;
}

const meanSoFar = ({ count, sum }: LiftSequence["baseline"]) => (sum + 0.5) / (count + 1);

import type { RolloutEstimate, RolloutSettings } from "@x/core";
import { sequenceInterval, sequenceSide, twoProportionTest } from "@x/stats";
import { guardrailAlpha, isBreached, looksPast } from "./guardrails.js";
import { meanOf } from "./mean.js";
import type { Tally } from "./tally.js";
import type { Arm } from "./unit.js";

/** Why a rollout ends by itself. */
export type Decision = "better" | "worse" | "guardrail" | "mismatch" | "withheld" | "no-difference" | "users" | "days";

/** What can end a rollout without waiting for any window. Ask after every new user. */
export function alarm(tally: Tally): Decision | undefined {
  return tally.early.some(isBreached) ? "guardrail" : undefined;
}

/** Ask after every scored user. */
export function decide(tally: Tally, settings: RolloutSettings, dropped: number): Decision | undefined {
  if (tally.settled.some(isBreached)) return "guardrail";
  // Two intervals take too long to work out for every user.
  if (tally.scores.count % 50 === 0 && isRatedLower(tally)) return "guardrail";
  if (isMismatched(tally)) return "mismatch";
  const verdict = settings.test === "z-test" ? fixedVerdict(tally, settings) : sequentialVerdict(tally, settings);
  const settled = verdict && dropped > 0 ? despiteDropped(verdict, tally, settings, dropped) : verdict;
  if (settled) return settled;
  return tally.scores.count >= settings.maxUsers ? "users" : undefined;
}

/**
 * Each missing record could have changed one user's score from 0 to 1, or back. A verdict stands once its interval
 * is clear of all that they could add up to, and is withheld where that is as large as the lift itself.
 */
function despiteDropped(
  verdict: Decision,
  tally: Tally,
  settings: RolloutSettings,
  dropped: number,
): Decision | undefined {
  const isFixed = settings.test === "z-test";
  // The interval takes too long to work out for every user.
  if (!isFixed && tally.scores.count % 10 !== 0) return undefined;
  const { lift, interval } = estimateOf(tally, settings);
  const reach = (countOf: (arm: Arm) => number) => dropped / Math.min(countOf("baseline"), countOf("candidate"));
  const clearance = interval && (verdict === "better" ? interval[0] : verdict === "worse" ? -interval[1] : 0);
  if ((clearance ?? 0) > reach((arm) => (isFixed ? tally[arm].ratings : tally.scores[arm]).count)) return verdict;
  return isFixed || reach((arm) => tally[arm].users) >= Math.abs(lift ?? 0) ? "withheld" : undefined;
}

export function isMismatched({ split }: Tally): boolean {
  return sequenceSide(split, 0.0005) !== undefined;
}

/** Catches a worse candidate whose score holds up because it makes more users answer. */
export function isRatedLower(tally: Tally): boolean {
  const { baseline, candidate } = tally;
  // A difference within a standard error or so is not worth working them out for.
  if (ratingLift(tally) > -1 / Math.sqrt(baseline.ratings.count + candidate.ratings.count)) return false;
  return sequenceInterval(candidate.ratings, guardrailAlpha)[1] < sequenceInterval(baseline.ratings, guardrailAlpha)[0];
}

/** The margin is for rounding. */
export const looksRatedLower = (tally: Tally) => ratingLift(tally) < -1e-9;

/** Users who stop an answer seldom rate it, so a candidate that drives them off can seem to draw fewer complaints. */
export function drivesUsersOff(tally: Tally): boolean {
  const stopShare = (arm: Arm) => (tally[arm].stops ?? 0) / Math.max(1, tally[arm].errors.count);
  const ratingsOf = (arm: Arm) => sequenceInterval(tally[arm].ratings, 0.05);
  return stopShare("candidate") - stopShare("baseline") > 0.2 && ratingsOf("candidate")[0] <= ratingsOf("baseline")[1];
}

function ratingLift({ baseline, candidate }: Tally): number {
  const [before, after] = [meanOf(baseline.ratings), meanOf(candidate.ratings)];
  return before === null || after === null ? 0 : after - before;
}

function sequentialVerdict(tally: Tally, { alpha }: RolloutSettings): Decision | undefined {
  const side = sequenceSide(tally.scores, alpha);
  if (side === "below") return "worse";
  if (side !== "above") return undefined;
  // A large gain is proven sooner than a breach, and must not slip past a guardrail that way.
  const isDoubtful = looksRatedLower(tally) || [...tally.early, ...tally.settled].some(looksPast);
  return isDoubtful || drivesUsersOff(tally) ? undefined : "better";
}

function fixedVerdict(tally: Tally, settings: RolloutSettings): Decision | undefined {
  if (!hasSample(tally, settings)) return undefined;
  const test = zTest(tally, settings);
  if (!test || test.pValue > 2 * settings.alpha) return "no-difference";
  return test.lift > 0 ? "better" : "worse";
}

function hasSample({ baseline, candidate }: Tally, { sampleSize }: RolloutSettings): boolean {
  return baseline.ratings.count + candidate.ratings.count >= sampleSize;
}

/** On the share of rated users whose score lies above a half. */
function zTest({ baseline, candidate }: Tally, { alpha }: RolloutSettings) {
  if (baseline.ratings.count === 0 || candidate.ratings.count === 0) return undefined;
  const share = ({ satisfied, ratings }: Tally["baseline"]) => ({ successes: satisfied, trials: ratings.count });
  const test = twoProportionTest(share(baseline), share(candidate), { confidence: 1 - 2 * alpha });
  return test.defined ? test : undefined;
}

export function estimateOf(tally: Tally, settings: RolloutSettings): RolloutEstimate {
  const { scores } = tally;
  const users = scores.count;
  if (settings.test === "z-test") {
    const test = zTest(tally, settings);
    return { users, lift: test?.lift ?? null, interval: test && hasSample(tally, settings) ? test.interval : null };
  }
  const [before, after] = [meanOf(scores.baseline), meanOf(scores.candidate)];
  if (before === null || after === null) return { users, lift: null, interval: null };
  const [lower, upper] = sequenceInterval(scores, settings.alpha);
  const lift = after - before;
  // On a few users the plain difference can lie outside the bets' interval. Widening an interval keeps it valid.
  return { users, lift, interval: [Math.max(-1, Math.min(lower, lift)), Math.min(1, Math.max(upper, lift))] };
}

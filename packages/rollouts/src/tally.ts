import type { RolloutSettings } from "@x/core";
import { type LiftSequence, liftSequence, type MeanSequence, meanSequence, observeScore, observeValue } from "@x/stats";
import { type Guardrail, newGuardrails, watch } from "./guardrails.js";
import type { Mean } from "./mean.js";
import { type Arm, type Measures, measuresOf, type Request, type Unit } from "./unit.js";

interface ArmTally {
  users: number;
  readonly errors: Mean;
  readonly latency: Mean;
  readonly cost: Mean;
  /** The scores of the users who were not silent, and how many of those lie above a half. */
  readonly ratings: MeanSequence;
  satisfied: number;
  /** The requests that their caller stopped. Absent until there is one. */
  stops?: number;
}

/** All that a decision rests on: plain JSON of a fixed size, which counting changes in place. */
export interface Tally extends Readonly<Record<Arm, ArmTally>> {
  readonly scores: LiftSequence;
  /** 1 for each scored user with the candidate, else 0. Among new users, an arm with slower calls would seem short. */
  readonly split: MeanSequence;
  /** On each user's first request, which needs no waiting, and on their whole window, which shows later faults. */
  readonly early: readonly Guardrail[];
  readonly settled: readonly Guardrail[];
}

export function newTally(settings: RolloutSettings): Tally {
  const none = () => ({ count: 0, sum: 0 });
  const arm = () => ({
    users: 0,
    errors: none(),
    latency: none(),
    cost: none(),
    ratings: meanSequence(),
    satisfied: 0,
  });
  return {
    baseline: arm(),
    candidate: arm(),
    scores: liftSequence({ share: settings.share }),
    split: meanSequence({ against: settings.share }),
    early: newGuardrails(settings),
    settled: newGuardrails(settings),
  };
}

export function countUser(tally: Tally, arm: Arm, first: Request): void {
  tally[arm].users++;
  watch(tally.early, arm, measuresOf([first]));
}

export function countRequest(tally: Tally, arm: Arm, request: Request): void {
  if (request.stopped) tally[arm].stops = (tally[arm].stops ?? 0) + 1;
  for (const [name, value] of Object.entries(measuresOf([request]))) {
    if (value === undefined) continue;
    const mean = tally[arm][name as keyof Measures];
    mean.count++;
    mean.sum += value;
  }
}

/**
 * A silent user gets a score too. Leaving them out would compare whoever chose to answer, and the arm may change
 * who that is.
 */
export function countScore(tally: Tally, settings: RolloutSettings, unit: Unit, rating: number | undefined): void {
  observeScore(tally.scores, unit.arm, rating ?? settings.silentScore);
  observeValue(tally.split, unit.arm === "candidate" ? 1 : 0);
  watch(tally.settled, unit.arm, measuresOf(unit.requests));
  if (rating === undefined) return;
  observeValue(tally[unit.arm].ratings, rating);
  if (rating > 0.5) tally[unit.arm].satisfied++;
}

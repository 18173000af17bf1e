import type { RolloutSettings } from "@x/core";
import { type LiftSequence, liftSequence, observeScore, sequenceSide } from "@x/stats";
import { type Mean, meanOf } from "./mean.js";
import type { Arm, Measures } from "./unit.js";

/** A test that the candidate is past a limit, on one value for each user. */
export interface Guardrail extends Readonly<Record<Arm, Mean>> {
  readonly name: keyof Measures;
  readonly limit: number;
  readonly test: LiftSequence;
}

/** Three measures at two stages and the two ends that ratings compare: a false alarm has a chance of 1% in all. */
export const guardrailAlpha = 0.01 / 8;

const unnoticedMs = 20;

export function limitsOf(settings: RolloutSettings) {
  return [
    ["errors", settings.maxErrorIncrease],
    ["latency", settings.maxLatencyRatio],
    ["cost", settings.maxCostRatio],
  ] as const;
}

export function newGuardrails(settings: RolloutSettings): Guardrail[] {
  return limitsOf(settings).flatMap(([name, limit]) => {
    if (limit === false) return [];
    const test = liftSequence({ share: settings.share, against: name === "errors" ? limit : 0 });
    return { name, limit, test, baseline: { count: 0, sum: 0 }, candidate: { count: 0, sum: 0 } };
  });
}

export function watch(guardrails: readonly Guardrail[], arm: Arm, measures: Measures): void {
  for (const guardrail of guardrails) {
    const value = measures[guardrail.name];
    if (value === undefined) continue;
    observeScore(guardrail.test, arm, guardrail.name === "errors" ? value : bounded(guardrail, arm, value));
    guardrail[arm].count++;
    guardrail[arm].sum += value;
  }
}

/**
 * Dividing the candidate's values by the ratio that is allowed makes arms at the limit equal. A bet needs a bound,
 * so values are then cut off at three times the mean of the users before.
 */
function bounded({ limit, baseline, candidate }: Guardrail, arm: Arm, value: number): number {
  const count = baseline.count + candidate.count;
  if (value === 0 || count === 0) return 0;
  const ceiling = (3 * (baseline.sum + candidate.sum / limit)) / count;
  return Math.min(1, (arm === "candidate" ? value / limit : value) / ceiling);
}

/** Whether the means so far are past the limit. Never where only one arm has a value, as with an unpriced model. */
export function looksPast(guardrail: Guardrail): boolean {
  const { name, limit } = guardrail;
  const [baseline, candidate] = [meanOf(guardrail.baseline), meanOf(guardrail.candidate)];
  if (baseline === null || candidate === null) return false;
  if (name === "latency" && candidate - baseline < unnoticedMs) return false;
  return candidate > (name === "errors" ? baseline + limit : baseline * limit);
}

export function isBreached(guardrail: Guardrail): boolean {
  return sequenceSide(guardrail.test, guardrailAlpha) === "above" && looksPast(guardrail);
}

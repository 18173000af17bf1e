import type { Rollout, RolloutArm, RolloutEvent, RolloutGuardrail, RolloutSettings } from "@x/core";
import { estimateOf, isMismatched, isRatedLower } from "./decide.js";
import { guardrailView, isBreached, limitsOf } from "./guardrails.js";
import { meanOf } from "./mean.js";
import type { Tally } from "./tally.js";
import type { Arm } from "./unit.js";

type Subject = Pick<Rollout, "settings"> & Record<Arm, Pick<RolloutArm, "version" | "number">>;

/** The fields of a rollout that follow from its tally. */
export function figuresOf(rollout: Subject, tally: Tally) {
  return {
    baseline: armView(rollout, tally, "baseline"),
    candidate: armView(rollout, tally, "candidate"),
    ...estimateOf(tally, rollout.settings),
    guardrails: guardrailViews(tally, rollout.settings),
    sampleRatio: { observed: meanOf(tally.split), mismatch: isMismatched(tally) },
  };
}

function armView(rollout: Subject, tally: Tally, arm: Arm): RolloutArm {
  const { users, ratings, errors, latency, cost } = tally[arm];
  return {
    version: rollout[arm].version,
    number: rollout[arm].number,
    users,
    scored: tally.scores[arm].count,
    rated: ratings.count,
    score: meanOf(tally.scores[arm]),
    rating: meanOf(ratings),
    executions: errors.count,
    errors: errors.sum,
    latencyMs: meanOf(latency),
    cost: meanOf(cost),
  };
}

function guardrailViews(tally: Tally, settings: RolloutSettings): RolloutGuardrail[] {
  const measured = limitsOf(settings).map(([name]): RolloutGuardrail => {
    const stages = [...tally.early, ...tally.settled].filter((guardrail) => guardrail.name === name);
    const shown = stages.find(isBreached) ?? stages[0];
    if (shown) return guardrailView(shown, isBreached(shown));
    return { name, state: "off", limit: null, baseline: null, candidate: null };
  });
  const ratings = { baseline: tally.baseline.ratings, candidate: tally.candidate.ratings };
  return [...measured, guardrailView({ name: "ratings", limit: 0, ...ratings }, isRatedLower(tally))];
}

export function withEvent(rollout: Rollout, at: number, type: RolloutEvent["type"], message: string): Rollout {
  const { users, lift, interval, dropped, guardrails, events } = rollout;
  const guardrail = guardrails.find(({ state }) => state === "breached");
  const evidence = { users, lift, interval, dropped, ...(guardrail && { guardrail }) };
  return { ...rollout, events: [...events, { at, type, message, evidence }] };
}

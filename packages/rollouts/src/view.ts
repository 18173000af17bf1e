import type { Rollout, RolloutArm, RolloutEvent, RolloutGuardrail, RolloutSettings } from "@x/core";
import { estimateOf, isMismatched, isRatedLower, looksRatedLower } from "./decide.js";
import { isBreached, limitsOf, looksPast } from "./guardrails.js";
import { type Mean, meanOf } from "./mean.js";
import type { Tally } from "./tally.js";
import type { Arm } from "./unit.js";

type Subject = Pick<Rollout, "settings"> & Record<Arm, Pick<RolloutArm, "version" | "number">>;

/** The fields of a rollout that follow from its tally. */
export function figuresOf(rollout: Subject, tally: Tally) {
  const seen = { count: tally.baseline.users + tally.candidate.users, sum: tally.candidate.users };
  return {
    baseline: armView(rollout, tally, "baseline"),
    candidate: armView(rollout, tally, "candidate"),
    ...estimateOf(tally, rollout.settings),
    guardrails: guardrailViews(tally, rollout.settings),
    sampleRatio: { observed: meanOf(seen), mismatch: isMismatched(tally) },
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
    const shown = stages.find(isBreached) ?? stages.find(looksPast) ?? stages[0];
    if (shown) return guardrailView(shown, { breached: isBreached(shown), doubtful: looksPast(shown) });
    return { name, state: "off", limit: null, baseline: null, candidate: null };
  });
  const ratings = {
    name: "ratings",
    limit: 0,
    baseline: tally.baseline.ratings,
    candidate: tally.candidate.ratings,
  } as const;
  return [...measured, guardrailView(ratings, { breached: isRatedLower(tally), doubtful: looksRatedLower(tally) })];
}

function guardrailView(
  { name, limit, ...arms }: Pick<RolloutGuardrail, "name" | "limit"> & Record<Arm, Mean>,
  { breached, doubtful }: { breached: boolean; doubtful: boolean },
): RolloutGuardrail {
  const [baseline, candidate] = [meanOf(arms.baseline), meanOf(arms.candidate)];
  const state = breached ? "breached" : doubtful || baseline === null || candidate === null ? "waiting" : "ok";
  return { name, state, limit, baseline, candidate };
}

export function withEvent(rollout: Rollout, at: number, type: RolloutEvent["type"], message: string): Rollout {
  const { users, lift, interval, dropped, guardrails, events } = rollout;
  const guardrail = guardrails.find(({ state }) => state === "breached");
  const evidence = { users, lift, interval, dropped, ...(guardrail && { guardrail }) };
  return { ...rollout, events: [...events, { at, type, message, evidence }] };
}

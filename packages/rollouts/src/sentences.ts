import type { Rollout, RolloutGuardrail } from "@x/core";
import { counted, percent, plainPercent, points } from "@x/core";
import type { Decision } from "./decide.js";

export function sentenceFor(decision: Decision, rollout: Rollout): string {
  const { baseline, candidate, settings, dropped, sampleRatio, guardrails } = rollout;
  const version = `Version ${candidate.number}`;
  const seen = counted(baseline.users + candidate.users, "user");
  switch (decision) {
    case "better":
    case "worse":
      return `${version} is ${decision} than version ${baseline.number}: ${liftOf(rollout)}.`;
    case "guardrail": {
      const breaches = guardrails.filter(({ state }) => state === "breached").map(breachOf);
      return `${version} broke a guardrail after ${seen}: ${breaches.join("; ")}.`;
    }
    case "mismatch":
      return `${percent(sampleRatio.observed ?? 0)} of ${seen} were recorded with the candidate, where ${plainPercent(settings.share)} were meant to be. Assignment or recording is at fault, so there is no verdict.`;
    case "withheld":
      return `The test came to its end, but ${counted(dropped, "dropped or late record")} could have changed its verdict, so it gives none.`;
    case "no-difference":
      return `The z-test found no difference at its sample size: ${liftOf(rollout)}.`;
    case "users":
      return `There is no verdict at the limit of ${counted(settings.maxUsers, "user")}: ${liftOf(rollout)}.`;
    case "days":
      return `There is no verdict at the limit of ${counted(settings.maxDays, "day")}: ${liftOf(rollout)}.`;
  }
}

function liftOf({ users, lift, interval, confidence }: Rollout): string {
  const on = `on ${counted(users, "scored user")}`;
  if (lift === null) return `no lift to measure ${on}`;
  const range = interval
    ? ` (${plainPercent(confidence)} interval ${points(interval[0])} to ${points(interval[1])})`
    : "";
  return `${points(lift)} points${range} ${on}`;
}

function breachOf({ name, limit, ...means }: RolloutGuardrail): string {
  const both = (show: (value: number) => string) =>
    `${show(means.candidate ?? 0)} against ${show(means.baseline ?? 0)}`;
  if (name === "ratings") return `the users who answered rate it ${both(percent)}`;
  if (name === "errors") return `errors are ${both(percent)}, and the limit is ${points(limit ?? 0)} points`;
  const shown = both((value) => (name === "cost" ? `$${Number(value.toPrecision(3))}` : `${Math.round(value)} ms`));
  return `${name} is ${shown}, and the limit is ${limit} times the baseline's`;
}

import type { Rollout, RolloutArm, RolloutEstimate } from "@x/core";
import { counted, percent, points } from "@x/core";
import type { Outcome } from "../../outcome.js";
import { tableLines } from "../../print/table.js";
import { paint, shellWord } from "../../print/text.js";

const whole = (count: number) => count.toLocaleString("en");
const or = (value: number | null, show: (value: number) => string) => (value === null ? "-" : show(value));

export function startedOutcome(rollout: Rollout): Outcome {
  const lines = [
    `Rollout ${rollout.id} is running. ${rollout.events.at(-1)?.message}`,
    `It advances when it is checked: by a worker, or by whetstone rollout status ${shellWord(rollout.name)}`,
  ];
  return { json: rollout, text: lines.join("\n") };
}

export function rolloutOutcome(rollout: Rollout): Outcome {
  const { id, name, label, state, baseline, candidate, guardrails, sampleRatio, dropped, unassigned } = rollout;
  const level = rollout.interval ? ` (${percent(rollout.confidence).replace(".0", "")} interval)` : "";
  const split = `${sampleRatio.observed === null ? "no users yet" : `${percent(sampleRatio.observed)} of users`}, for a share of ${percent(rollout.settings.share)}`;
  const lines = [
    `Rollout ${id} of ${name}@${label}: ${paint("bold", state)}`,
    "",
    ...tableLines({
      header: ["", "version", "users", "scored", "rated", "score", "requests", "errors", "latency", "cost"],
      rows: [armCells("baseline", baseline), armCells("candidate", candidate)],
    }),
    "",
    `  Lift        ${liftText(rollout)}${level}`,
    `  Guardrails  ${guardrails.map((each) => `${each.name} ${each.state}`).join(", ")}`,
    `  Candidate   ${split}${sampleRatio.mismatch ? `: ${paint("red", "a mismatch")}` : ""}`,
    ...(state === "running" ? [`  Timing      ${timingText(rollout.settings)}`] : []),
    ...(dropped > 0 ? [`  Dropped     ${counted(dropped, "record")}, lost or too late`] : []),
    ...(unassigned > 0
      ? [`  Left out    ${counted(unassigned, "execution")} with no user, or not of this rollout`]
      : []),
    "",
    ...rollout.events.map(
      ({ at, message }) => `  ${paint("dim", `${new Date(at).toISOString().slice(0, 19)}Z`)}  ${message}`,
    ),
  ];
  return { json: rollout, text: lines.join("\n") };
}

/** Without this, a rollout that has just had its first users looks as if nothing were recorded. */
function timingText({ windowSeconds, graceSeconds }: Rollout["settings"]): string {
  const scoredAfter = windowSeconds + graceSeconds;
  const wait = scoredAfter < 120 ? `${scoredAfter} s` : `${whole(Math.round(scoredAfter / 60))} min`;
  return `a new user can take 15 s to show here, and is scored ${wait} after their first request`;
}

function armCells(title: string, arm: RolloutArm): string[] {
  return [
    title,
    String(arm.number),
    ...[arm.users, arm.scored, arm.rated].map(whole),
    or(arm.score, percent),
    ...[arm.executions, arm.errors].map(whole),
    or(arm.latencyMs, (ms) => `${whole(Math.round(ms))} ms`),
    or(arm.cost, (cost) => `$${Number(cost.toPrecision(3))}`),
  ];
}

function liftText({ lift, interval }: RolloutEstimate): string {
  return or(lift, (value) => `${points(value)} points${interval ? `, ${interval.map(points).join(" to ")}` : ""}`);
}

export function listText(rollouts: readonly Rollout[]): string {
  const rows = rollouts.map((each) => [
    each.id,
    { text: each.name },
    `${each.baseline.number} → ${each.candidate.number}`,
    { text: each.state },
    whole(each.baseline.users + each.candidate.users),
    liftText(each),
  ]);
  return (
    tableLines({ header: ["id", "prompt", "versions", "state", "users", "lift"], rows }).join("\n") ||
    "There are no rollouts."
  );
}

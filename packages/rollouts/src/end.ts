import { isWhetstoneError, type Move, type Rollout, type RolloutState } from "@x/core";
import type { RolloutContext } from "./context.js";
import type { Decision } from "./decide.js";
import { liveKind } from "./live.js";
import { membersOf } from "./members.js";
import { sentenceFor } from "./sentences.js";
import { type Running, type Stored, save } from "./stored.js";
import { forgetUsers } from "./users.js";
import { figuresOf, withEvent } from "./view.js";

type End = Exclude<RolloutState, "proposed" | "running">;

/** Ends a rollout or a proposal. Undefined if somebody else wrote first. */
export async function end(
  context: RolloutContext,
  stored: Stored,
  state: End,
  message: string,
): Promise<Rollout | undefined> {
  const { progress, revision } = stored;
  const at = context.now();
  const figures = progress && figuresOf(stored.rollout, progress.tally);
  const rollout = withEvent({ ...stored.rollout, ...figures, state, endedAt: at }, at, state, message);
  const live = progress ? membersOf(rollout).map(({ name }) => ({ kind: liveKind, id: name, at })) : [];
  if (!(await save(context, { rollout, revision }, live))) return undefined;
  if (!progress) return rollout;
  const outcome = state === "promoted" ? "better" : state === "rolled-back" ? "worse" : "not-proven";
  context.onUpdate({ prompt: rollout.name, event: "completion", outcome, message });
  await forgetUsers(context, rollout);
  return rollout;
}

/** Acts on a stored decision. Any number of processes may, and again after a crash: the label moves once. */
export async function carryOut(
  context: RolloutContext,
  running: Running,
  decision: Decision,
): Promise<Rollout | undefined> {
  const rollout = { ...running.rollout, ...figuresOf(running.rollout, running.progress.tally) };
  const message = sentenceFor(decision, rollout);
  if (decision === "worse" || decision === "guardrail") return end(context, running, "rolled-back", message);
  if (decision !== "better") return end(context, running, "inconclusive", message);
  const { name, baseline, candidate } = rollout;
  const breaks = await context.objection({ name, from: baseline.version, to: candidate.version });
  if (breaks)
    return end(context, running, "stopped", `${message} ${breaks} So it is not promoted until you do it yourself.`);
  if (await promote(context, running, `Rollout ${rollout.id}: ${message}`)) {
    return end(context, running, "promoted", message);
  }
  return end(context, running, "stopped", `${message} ${movedSentence(rollout)}`);
}

export const movedSentence = ({ label }: Rollout) =>
  `The label "${label}" was moved or removed during the rollout, and stays as it is.`;

/** The newest first. */
export function movesOf(
  { registry }: RolloutContext,
  { name, label }: Pick<Rollout, "name" | "label">,
): Promise<Move[]> {
  return registry
    .history(name, label)
    .catch((error) => (isWhetstoneError(error, "NOT_FOUND") ? [] : Promise.reject(error)));
}

/** A label that went away and came back has moved too. */
export function isUnmoved(moves: readonly Move[], { rollout, progress }: Running): boolean {
  return moves.length === progress.moves && moves[0]?.to === rollout.baseline.version;
}

async function promote(context: RolloutContext, running: Running, reason: string): Promise<boolean> {
  const { id, name, label, baseline, candidate } = running.rollout;
  if (isUnmoved(await movesOf(context, running.rollout), running)) {
    await context.registry
      .setLabel(name, label, candidate.version, { expected: baseline.version, reason })
      .catch((error) => {
        if (!isWhetstoneError(error, "CONFLICT")) throw error;
      });
  }
  const moves = await movesOf(context, running.rollout);
  const own = moves.findIndex((move) => move.to === candidate.version && move.reason?.startsWith(`Rollout ${id}:`));
  if (own === 0 && label === "production") await context.registry.fastForward(name, candidate.version);
  return own >= 0;
}

import type { StoredDocument } from "@x/core";
import { documentsOf } from "@x/core";
import type { RolloutContext } from "./context.js";
import { decide, estimateOf } from "./decide.js";
import { readJudgements } from "./judgements.js";
import { type Running, save } from "./stored.js";
import { countScore } from "./tally.js";
import { type Arm, ratingOf, shiftOf, windowEnd, windowMs } from "./unit.js";
import { type UserBody, userChange, userKind, waitingGroup } from "./users.js";

const batchSize = 250;

/**
 * Freezes the score of each user whose whole window has been swept, in the order of their first requests, up to a
 * decision. False if another check wrote first.
 */
export async function scoreUsers(context: RolloutContext, running: Running): Promise<boolean> {
  const { rollout, progress } = running;
  const due = await dueUsers(context, running);
  for (let at = 0; at < due.length && !progress.decision; at += batchSize) {
    const ids = due.slice(at, at + batchSize);
    const listed = await context.store.documents.list<UserBody>({ kind: userKind, ids, limit: ids.length });
    const { scored, changes } = await score(context, running, listed.reverse());
    for (const { body, revision } of scored) {
      const scoredUntil = windowEnd(body, rollout.settings) - shiftOf(body.requests[0]);
      changes.push(userChange(rollout, { ...body, requests: [], scoredUntil }, revision));
    }
    if (!(await save(context, running, changes))) return false;
    const observe = (arm: Arm) => ({ prompt: rollout.name, event: "observation", arm }) as const;
    for (const { body } of scored) context.onUpdate(observe(body.arm));
  }
  return true;
}

async function dueUsers(context: RolloutContext, { rollout, progress }: Running): Promise<string[]> {
  // The cursor is ahead where a process with a fast clock started the rollout, or checked it.
  const swept = Math.min(progress.swept, context.now() - Math.ceil(rollout.settings.graceSeconds * 1000));
  const after = { at: swept - windowMs(rollout.settings) + 1, id: "" };
  const due: string[] = [];
  for await (const { id } of documentsOf(context.store.documents, {
    kind: userKind,
    group: waitingGroup(rollout),
    after,
  }))
    due.push(id);
  return due.reverse();
}

async function score(context: RolloutContext, running: Running, users: readonly StoredDocument<UserBody>[]) {
  const { progress } = running;
  const { settings, dropped } = running.rollout;
  const { judgementsOf, changes } = await readJudgements(
    context,
    running,
    users.map(({ body }) => body),
  );
  const scored: StoredDocument<UserBody>[] = [];
  for (const user of users) {
    const rating = ratingOf(user.body, judgementsOf(user.body), settings, context.now());
    countScore(progress.tally, settings, user.body, rating);
    scored.push(user);
    progress.decision = decide(progress.tally, settings, dropped);
    const { history } = running.rollout;
    if (progress.decision || progress.tally.scores.count >= 1.05 * (history.at(-1)?.users ?? 0)) {
      const point = { at: windowEnd(user.body, settings), ...estimateOf(progress.tally, settings) };
      running.rollout = { ...running.rollout, history: [...history, point] };
    }
    if (progress.decision) break;
  }
  return { scored, changes };
}

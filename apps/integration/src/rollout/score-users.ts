import type { FeedbackRecord, StoredDocument } from "@x/core";
import type { Context } from "../context.js";
import { feed } from "../feed-metrics.js";
import { documentsOf, pagesOf } from "../paging.js";
import { decide, estimateOf } from "./decide.js";
import { type Running, save } from "./stored.js";
import { countScore } from "./tally.js";
import { type Arm, type Judgement, ratingOf, windowEnd } from "./unit.js";
import { type UserBody, userChange, userKind, waitingGroup } from "./users.js";

const batchSize = 500;

/**
 * Freezes the score of each user whose whole window has been swept, in the order of their first requests, up to a
 * decision. False if another check wrote first.
 */
export async function scoreUsers(context: Context, running: Running): Promise<boolean> {
  const { rollout, progress } = running;
  const due = await dueUsers(context, running);
  for (let at = 0; at < due.length && !progress.decision; at += batchSize) {
    const ids = due.slice(at, at + batchSize);
    const listed = await context.store.documents.list<UserBody>({ kind: userKind, ids, limit: ids.length });
    const scored = await score(context, running, listed.reverse());
    const changes = scored.map(({ body, revision }) =>
      userChange(rollout, { ...body, requests: [], scoredUntil: windowEnd(body, rollout.settings) }, revision),
    );
    if (!(await save(context, running, changes))) return false;
    const observe = (arm: Arm) => ({ prompt: rollout.name, event: "observation", arm }) as const;
    for (const { body } of scored) feed(context.options.metrics, (to) => to.recordAbTest(observe(body.arm)));
  }
  return true;
}

async function dueUsers(context: Context, { rollout, progress }: Running): Promise<string[]> {
  const after = { at: progress.swept - Math.ceil(rollout.settings.windowSeconds * 1000) + 1, id: "" };
  const due: string[] = [];
  for await (const { id } of documentsOf(context, { kind: userKind, group: waitingGroup(rollout), after }))
    due.push(id);
  return due.reverse();
}

async function score(context: Context, running: Running, users: readonly StoredDocument<UserBody>[]) {
  const { progress } = running;
  const { settings, dropped } = running.rollout;
  const feedback = await feedbackOn(
    context,
    users.flatMap(({ body }) => body.requests.map(({ id }) => id)),
  );
  const scored: StoredDocument<UserBody>[] = [];
  for (const user of users) {
    countScore(
      progress.tally,
      settings,
      user.body,
      ratingOf(user.body, (id) => feedback.get(id), settings),
    );
    scored.push(user);
    progress.decision = decide(progress.tally, settings, dropped);
    const { history } = running.rollout;
    if (progress.decision || progress.tally.scores.count >= 1.05 * (history.at(-1)?.users ?? 0)) {
      const point = { at: windowEnd(user.body, settings), ...estimateOf(progress.tally, settings) };
      running.rollout = { ...running.rollout, history: [...history, point] };
    }
    if (progress.decision) break;
  }
  return scored;
}

async function feedbackOn({ store }: Context, ids: readonly string[]): Promise<Map<string, Judgement[]>> {
  const found = new Map<string, Judgement[]>();
  for (let from = 0; from < ids.length; from += 1000) {
    const executionIds = ids.slice(from, from + 1000);
    for await (const page of pagesOf<FeedbackRecord>((page) => store.feedback.feedback({ executionIds, ...page }))) {
      for (const { executionId = "", at, type, score } of page) {
        const list = found.get(executionId) ?? [];
        list.push({ at, type, score });
        found.set(executionId, list);
      }
    }
  }
  return found;
}

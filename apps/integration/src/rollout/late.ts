import { type ExecutionRecord, type FeedbackRecord, hashOf, limits, type RecordBatch, type Store } from "@x/core";
import type { Context } from "../context.js";
import { byId, overriding, unstored } from "../feed-metrics.js";
import { reportGaps } from "./gaps.js";
import { findRunning, type Running, save } from "./stored.js";
import { admit } from "./unit.js";
import { type UserBody, userKey, userKind } from "./users.js";

type Place = Pick<Context, "store" | "now">;

/** An execution of a rollout, or feedback on one. */
interface Arrival {
  readonly execution: ExecutionRecord;
  readonly feedback?: FeedbackRecord;
}

/** Younger records are taken to be in time, so that the usual write reads nothing. */
const promptMs = 5000;

/** Counts as dropped each record that would have counted in a rollout, but comes after a check has passed its time. */
export function noticingLateRecords(store: Store, now: () => number): Store {
  const place = { store, now };
  async function add(batch: RecordBatch) {
    const overdue = await overdueIn(place, batch);
    // Before the write, since a batch that is sent again after a failure holds nothing new.
    for (const [running, arrivals] of overdue) await countMissed(place, running, arrivals);
    const added = await store.feedback.add(batch);
    for (const [before, arrivals] of overdue) {
      // Saving the rollout as it is makes a check that is under way begin again, and so read these.
      let running: Running | undefined = before;
      while (running && !(await save(place, running))) {
        running = await findRunning(place, before.rollout.id);
        if (running) await countMissed(place, running, arrivals);
      }
    }
    return added;
  }
  return overriding(store, { feedback: overriding(store.feedback, { add }) });
}

/** For each running rollout, the new records that are past its grace. */
async function overdueIn(place: Place, { executions = [], feedback = [] }: RecordBatch) {
  const records = place.store.feedback;
  const now = place.now();
  const findExecutions = (ids: string[]) => byId(ids, (page) => records.executions(page));
  const old = executions.filter(({ rollout, at }) => rollout !== undefined && at < now - promptMs);
  const judgements = feedback.filter(({ executionId, at }) => executionId !== undefined && at < now - promptMs);
  const judged = await findExecutions(judgements.flatMap(({ executionId }) => executionId ?? []));

  const overdue = new Map<Running, Arrival[]>();
  for (const id of new Set([...old, ...judged.values()].flatMap(({ rollout }) => rollout ?? []))) {
    const running = await findRunning(place, id);
    if (!running) continue;
    const due = now - running.rollout.settings.graceSeconds * 1000;
    const own = old.filter(({ rollout, at }) => rollout === id && at < due);
    const onOwn = judgements.filter(({ executionId = "", at }) => judged.get(executionId)?.rollout === id && at < due);
    const arrivals: Arrival[] = (await unstored(own, findExecutions)).map((execution) => ({ execution }));
    for (const feedback of await unstored(onOwn, (ids) => byId(ids, (page) => records.feedback(page)))) {
      arrivals.push({ execution: judged.get(feedback.executionId ?? "") as ExecutionRecord, feedback });
    }
    if (arrivals.length > 0) overdue.set(running, arrivals);
  }
  return overdue;
}

async function countMissed(place: Place, { rollout, progress }: Running, arrivals: readonly Arrival[]): Promise<void> {
  const passed = arrivals.filter(
    ({ execution: { user, at } }) => user !== undefined && at >= (rollout.startedAt ?? 0) && at < progress.swept,
  );
  const keyOf = ({ execution }: Arrival) => userKey(rollout, execution.user ?? "");
  for (let from = 0; from < passed.length; from += limits.pageRecords) {
    const part = passed.slice(from, from + limits.pageRecords);
    const found = await place.store.documents.list<UserBody>({
      kind: userKind,
      ids: part.map(keyOf),
      limit: part.length,
    });
    const users = new Map(found.map(({ id, body }) => [id, body]));
    const missed = part.filter((arrival) => {
      const { execution, feedback } = arrival;
      const user = users.get(keyOf(arrival));
      if (user?.scoredUntil !== undefined) return Math.max(execution.at, feedback?.at ?? 0) < user.scoredUntil;
      return !feedback && (!user || admit(user, execution, rollout.settings));
    });
    const idOf = ({ execution, feedback }: Arrival) => hashOf([rollout.id, execution.id, feedback?.id ?? ""]);
    await reportGaps(
      place,
      missed.map((arrival) => ({ id: idOf(arrival), rollout: rollout.id, dropped: 1 })),
    );
  }
}

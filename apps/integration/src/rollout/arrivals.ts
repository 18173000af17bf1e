// A check reads executions by their times, which come from the applications' clocks. So that a record which is late,
// or has a wrong time, is not missed, whoever stores records also leaves a note of them for the next check.
import { randomUUID } from "node:crypto";
import { hashOf, limits, type RecordBatch, type SealedRecord, type Store } from "@x/core";
import type { Context } from "../context.js";
import { byId, overriding, unstored } from "../feed-metrics.js";
import { documentsOf } from "../paging.js";
import { reportGaps } from "./gaps.js";
import { seenIn, takeRequests } from "./read-executions.js";
import { findRunning, type Running } from "./stored.js";
import { windowMs } from "./unit.js";
import { arrivalKind, usersByKey } from "./users.js";

/** The records of one rollout in one write. Feedback is noted only where it is late, as its time decides nothing else. */
interface Arrivals {
  readonly executions: [id: string, at: number][];
  readonly feedback: string[];
}

/** A younger record is taken to be new and in time, so that the usual write reads no records. */
const youngMs = 5000;

export function notingArrivals(store: Store, now: () => number): Store {
  const findExecutions = (ids: string[]) => byId(ids, (page) => store.feedback.executions(page));
  const findFeedback = (ids: string[]) => byId(ids, (page) => store.feedback.feedback(page));

  async function add(batch: RecordBatch) {
    const at = now();
    const isOld = (record: SealedRecord) => record.at < at - youngMs;
    const own = batch.executions?.filter(({ rollout }) => rollout !== undefined) ?? [];
    const executions = [...own.filter((each) => !isOld(each)), ...(await unstored(own.filter(isOld), findExecutions))];
    const late = await unstored(batch.feedback?.filter(isOld), findFeedback);
    const added = await store.feedback.add(batch);

    const notes = new Map<string, Arrivals>();
    const noteFor = (rollout = "") =>
      notes.get(rollout) ?? notes.set(rollout, { executions: [], feedback: [] }).get(rollout);
    for (const each of executions) noteFor(each.rollout)?.executions.push([each.id, each.at]);
    const judged = await findExecutions(late.flatMap(({ executionId }) => executionId ?? []));
    for (const { id, executionId = "" } of late) noteFor(judged.get(executionId)?.rollout)?.feedback.push(id);
    for (const [group, body] of notes) {
      if (!group || !(await findRunning({ store }, group))) continue;
      await store.documents.write([{ kind: arrivalKind, id: randomUUID(), group, at, body }]);
    }
    return added;
  }
  return overriding(store, { feedback: overriding(store.feedback, { add }) });
}

/** Takes in the noted records that reading by time would miss, and deletes the notes. False if another check wrote first. */
export async function readArrivals(context: Context, running: Running, now: number): Promise<boolean> {
  const { rollout, progress } = running;
  const [notes, strays, feedback]: [string[], string[], string[]] = [[], [], []];
  for await (const { id, body } of documentsOf<Arrivals>(context, {
    kind: arrivalKind,
    group: rollout.id,
    limit: 100,
  })) {
    notes.push(id);
    for (const [execution, at] of body.executions.toReversed())
      if (at < progress.swept || at > now) strays.push(execution);
    feedback.push(...body.feedback);
  }
  const { store } = context;
  for (const ids of pages(strays.reverse())) {
    if (progress.decision) break;
    const executions = (await store.feedback.executions({ ids, limit: ids.length })).reverse();
    await countMissed(
      context,
      running,
      executions.map((execution) => ({ execution })),
    );
    const seen = executions.flatMap((execution) => seenIn(rollout, execution) ?? []);
    if (!(await takeRequests(context, running, seen, now))) return false;
  }
  for (const ids of pages(feedback)) {
    const entries = await context.records.find(ids);
    await countMissed(
      context,
      running,
      entries.flatMap(({ execution, ...feedback }) => (execution ? { execution, feedback } : [])),
    );
  }
  for (const ids of pages(notes)) await store.documents.write(ids.map((id) => ({ kind: arrivalKind, id, at: 0 })));
  return true;
}

function* pages(ids: readonly string[]): Generator<string[]> {
  for (let at = 0; at < ids.length; at += limits.pageRecords) yield ids.slice(at, at + limits.pageRecords);
}

interface Late {
  readonly execution: Parameters<typeof seenIn>[1];
  readonly feedback?: SealedRecord;
}

/** Counts as dropped each record that belongs in the window of a user whose score is frozen already. */
async function countMissed(context: Context, { rollout }: Running, records: readonly Late[]): Promise<void> {
  const keys = records.map(({ execution }) => seenIn(rollout, execution)?.key ?? "");
  const users = await usersByKey(context, keys.filter(Boolean));
  const missed = records.filter(({ execution, feedback = execution }, at) => {
    const end = users.get(keys[at] ?? "")?.body.scoredUntil;
    return (
      end !== undefined && execution.at >= end - windowMs(rollout.settings) && Math.max(execution.at, feedback.at) < end
    );
  });
  const idOf = ({ execution, feedback }: Late) => hashOf([rollout.id, execution.id, feedback?.id ?? ""]);
  await reportGaps(
    context,
    missed.map((each) => ({ id: idOf(each), rollout: rollout.id, dropped: 1 })),
  );
}

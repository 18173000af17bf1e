import { documentsOf, hashOf, inPages, type RecordBatch, type SealedRecord } from "@x/core";
import { createCollector, executionsJudgedBy, newRecords } from "@x/feedback";
import type { RolloutContext } from "./context.js";
import { reportGaps } from "./gaps.js";
import { outcomesById } from "./outcomes.js";
import { seenIn, takeRequests } from "./read-executions.js";
import { findRunning, type Running, save } from "./stored.js";
import { windowMs } from "./unit.js";
import { arrivalKind, usersByKey } from "./users.js";

/** The records of one rollout in one write. Feedback is noted only where it is late, as its time decides nothing else. */
interface Arrivals {
  readonly executions: [id: string, at: number][];
  readonly feedback: string[];
}

/** A younger record is taken to be new and in time, so that the usual write reads no records. */
const youngMs = 5000;

/** Call it before a batch is stored, and what it returns once that is done. */
export async function noteArrivals(context: RolloutContext, batch: RecordBatch): Promise<() => Promise<void>> {
  const { store } = context;
  const at = context.now();
  const isOld = (record: SealedRecord) => record.at < at - youngMs;
  const own = batch.executions?.filter(({ rollout }) => rollout !== undefined) ?? [];
  const old = await newRecords(store.feedback, {
    executions: own.filter(isOld),
    feedback: batch.feedback?.filter(isOld),
  });
  const [executions, late] = [[...own.filter((each) => !isOld(each)), ...old.executions], old.feedback];

  return async () => {
    const notes = new Map<string, Arrivals>();
    const noteFor = (rollout = "") =>
      notes.get(rollout) ?? notes.set(rollout, { executions: [], feedback: [] }).get(rollout);
    for (const each of executions) noteFor(each.rollout)?.executions.push([each.id, each.at]);
    const judged = await executionsJudgedBy(store.feedback, late);
    for (const { id, executionId = "" } of late) noteFor(judged.get(executionId)?.rollout)?.feedback.push(id);
    for (const [group, body] of notes) {
      if (!group || !(await findRunning({ store }, group))) continue;
      await store.documents.write([{ kind: arrivalKind, id: context.newId(), group, at, body }]);
    }
  };
}

/** Takes in the noted records that reading by time would miss, and deletes the notes. False if another check wrote first. */
export async function readArrivals(context: RolloutContext, running: Running, now: number): Promise<boolean> {
  const { rollout, progress } = running;
  const [notes, strays, feedback]: [string[], string[], string[]] = [[], [], []];
  for await (const { id, body } of documentsOf<Arrivals>(context.store.documents, {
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
  for (const ids of inPages(strays.reverse())) {
    if (progress.decision) break;
    const executions = await outcomesById(context, ids);
    await countMissed(
      context,
      running,
      executions.map((execution) => ({ execution })),
    );
    const seen = executions.flatMap((execution) => seenIn(rollout, execution) ?? []);
    if (!(await takeRequests(context, running, seen, now))) return false;
  }
  for (const ids of inPages(feedback)) {
    const entries = await createCollector({ store: store.feedback }).find(ids);
    await countMissed(
      context,
      running,
      entries.flatMap(({ execution, ...feedback }) => (execution ? { execution, feedback } : [])),
    );
  }
  // A note goes only together with a write of the rollout. Otherwise another check, which read before these records
  // came, could still move the cursor past them, with no note left to bring them back.
  for (const ids of inPages(notes)) {
    const deletions = ids.map((id) => ({ kind: arrivalKind, id, at: 0 }));
    if (!(await save(context, running, deletions))) return false;
  }
  return true;
}

interface Late {
  readonly execution: Parameters<typeof seenIn>[1];
  readonly feedback?: SealedRecord;
}

/** Counts as dropped each record that belongs in the window of a user whose score is frozen already. */
async function countMissed(context: RolloutContext, { rollout }: Running, records: readonly Late[]): Promise<void> {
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

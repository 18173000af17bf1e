import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock, Store } from "@x/core";
import {
  type FeedbackStore,
  isWhetstoneError,
  limits,
  type RecordBatch,
  type RecordCounts,
  type SealedRecord,
  WhetstoneError,
} from "@x/core";
import { type Collector, createCollector, newRecords } from "@x/feedback";
import type { Redaction } from "../redaction.js";

interface Write {
  readonly batch: RecordBatch;
  readonly settle: (result: RecordCounts | Promise<RecordCounts>) => void;
}

interface WriteContext {
  readonly store: Pick<Store, "feedback">;
  readonly redaction: Redaction;
  readonly clock: Clock;
  newId(): string;
  onClose(work: () => Promise<void>): void;
}

/** Batches that come together share a transaction, and so the wait for the disk. Each is checked alone, beforehand. */
export function groupWrites({ store, clock, newId, redaction, onClose }: WriteContext): Collector["addBatch"] {
  const waiting: Write[] = [];
  let writing: Promise<void> | undefined;

  async function drain(): Promise<void> {
    do {
      await nextTurn();
      let room: number = limits.pageRecords;
      const full = waiting.findIndex(({ batch }) => {
        room -= (batch.executions?.length ?? 0) + (batch.feedback?.length ?? 0);
        return room < 0;
      });
      await writeGroup(store.feedback, waiting.splice(0, full < 0 ? waiting.length : Math.max(full, 1)));
    } while (waiting.length > 0);
    writing = undefined;
  }
  const add: FeedbackStore["add"] = (batch) =>
    new Promise((settle) => {
      waiting.push({ batch, settle });
      writing ??= drain();
    });
  onClose(async () => writing);

  const currentRedact = redaction.current;
  const { addBatch } = createCollector({
    store: Object.create(store.feedback, { add: { value: add } }),
    currentRedact,
    clock,
    newId,
  });
  return (batch) =>
    addBatch(batch).catch(async (error) => {
      if (!isWhetstoneError(error) || !error.place?.row) throw error;
      // A row's number does not say which list it is in. The executions are checked first.
      const list = await createCollector({ currentRedact })
        .addBatch({ executions: batch.executions })
        .then(
          () => "feedback",
          () => "executions",
        );
      const place = { row: error.place.row, field: [list, error.place.field].filter(Boolean).join(".") };
      throw new WhetstoneError(error.code, error.problem, { place, hint: error.hint, cause: error.cause });
    });
}

async function writeGroup(store: FeedbackStore, group: readonly Write[]): Promise<void> {
  const fresh = group.length > 1 ? await addTogether(store, group).catch(() => undefined) : undefined;
  const count = (records: readonly SealedRecord[] = []) => records.filter((each) => fresh?.has(each)).length;
  await Promise.allSettled(
    group.map(({ batch, settle }) => {
      // Where the group failed, each tries alone, and so gets an error only if it is its own.
      const result = fresh
        ? { executions: count(batch.executions), feedback: count(batch.feedback), examples: 0 }
        : (async () => store.add(batch))();
      settle(result);
      return result;
    }),
  );
}

/** Returns the records that were new. Another process that stores the same id at that moment may count it too. */
async function addTogether(store: FeedbackStore, group: readonly Write[]): Promise<Set<SealedRecord>> {
  const executions = group.flatMap(({ batch }) => batch.executions ?? []);
  const feedback = group.flatMap(({ batch }) => batch.feedback ?? []);
  const fresh = await newRecords(store, { executions, feedback });
  await store.add({ executions, feedback });
  return new Set([...fresh.executions, ...fresh.feedback]);
}

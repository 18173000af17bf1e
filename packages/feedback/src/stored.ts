import { type FeedbackStore, findByIds, type RecordBatch, type RecordPage, type SealedRecord } from "@x/core";

// Checksums are not verified here, since a damaged record must not keep a new one from being stored.

async function unstored<T extends SealedRecord>(read: (page: RecordPage) => Promise<T[]>, records: readonly T[] = []) {
  const stored = await findByIds(
    read,
    records.map(({ id }) => id),
  );
  const seen = new Set(stored.keys());
  return records.filter(({ id }) => !seen.has(id) && seen.add(id));
}

/** The records of a batch that are not in the store yet, each once. */
export async function newRecords(store: FeedbackStore, batch: RecordBatch) {
  return {
    executions: await unstored((page) => store.executions(page), batch.executions),
    feedback: await unstored((page) => store.feedback(page), batch.feedback),
  };
}

/** The stored executions that this feedback is about, by id. */
export function executionsJudgedBy(store: FeedbackStore, feedback: readonly { readonly executionId?: string }[]) {
  return findByIds(
    (page) => store.executions(page),
    feedback.flatMap(({ executionId }) => executionId ?? []),
  );
}

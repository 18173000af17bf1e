import { type FeedbackStore, limits, type RecordBatch, type RecordPage, type SealedRecord } from "@x/core";

/** Checksums are not verified, since a damaged record must not keep a new one from being stored. */
async function findAll<T extends SealedRecord>(read: (page: RecordPage) => Promise<T[]>, wanted: readonly string[]) {
  const found = new Map<string, T>();
  for (let at = 0; at < wanted.length; at += limits.pageRecords) {
    const ids = wanted.slice(at, at + limits.pageRecords);
    for (const record of await read({ ids, limit: ids.length })) found.set(record.id, record);
  }
  return found;
}

async function unstored<T extends SealedRecord>(read: (page: RecordPage) => Promise<T[]>, records: readonly T[] = []) {
  const seen = new Set(
    (
      await findAll(
        read,
        records.map(({ id }) => id),
      )
    ).keys(),
  );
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
  return findAll(
    (page) => store.executions(page),
    feedback.flatMap(({ executionId }) => executionId ?? []),
  );
}

import {
  type ExecutionRecord,
  type FeedbackFilter,
  type FeedbackRecord,
  type FeedbackStore,
  findByIds,
  type RecordPage,
  type SealedRecord,
} from "@x/core";
import { verified } from "./checksum.js";

export interface FeedbackEntry extends FeedbackRecord {
  /** Absent where the feedback names none, or the execution has not been stored yet. */
  readonly execution?: ExecutionRecord;
}

export interface Windowed {
  /** Reads only this many of the newest feedback records, so that the cost does not grow with the store. Default: all. */
  readonly window?: number;
  /** Chooses the records of each page that count. Default: all. */
  readonly where?: (page: FeedbackRecord[]) => Promise<FeedbackRecord[]>;
}

type Read<T> = (page: RecordPage) => Promise<T[]>;

/** Every record that `read` has, the newest first, holding one page at a time. */
export async function* pages<T extends SealedRecord>(read: Read<T>, most = Infinity): AsyncGenerator<T[]> {
  let after: RecordPage["after"];
  for (let left = most; left > 0; ) {
    const limit = Math.min(left, 250);
    const page = await read({ limit, after });
    if (page.length > 0) yield page;
    if (page.length < limit) return;
    after = page.at(-1);
    left -= limit;
  }
}

export async function* feedbackPages(
  store: FeedbackStore,
  { window, where, ...filter }: FeedbackFilter & Windowed,
): AsyncGenerator<FeedbackRecord[]> {
  for await (const page of pages(async (page) => verified(await store.feedback({ ...filter, ...page })), window))
    yield where ? await where(page) : page;
}

export function byId<T extends SealedRecord>(read: Read<T>, wanted: Iterable<string>): Promise<Map<string, T>> {
  return findByIds(async (page) => verified(await read(page)), wanted);
}

export async function withExecutions(
  store: FeedbackStore,
  records: readonly FeedbackRecord[],
): Promise<FeedbackEntry[]> {
  const executions = await byId(
    (page) => store.executions(page),
    records.flatMap(({ executionId }) => executionId ?? []),
  );
  return records.map((record) => {
    const execution = record.executionId && executions.get(record.executionId);
    return execution ? { ...record, execution } : record;
  });
}

import { type ExecutionRecord, pagesOf, type RecordFilter } from "@x/core";
import type { RolloutContext } from "./context.js";

/** A record may be megabytes, so only a few are read at once. */
const limit = 25;

const withoutTexts = ({
  input: _,
  output: __,
  metadata: ___,
  error: ____,
  ...outcome
}: ExecutionRecord): ExecutionRecord => outcome;

/** Executions without their texts, the newest first. */
export async function* outcomesOf({ store }: RolloutContext, filter: RecordFilter): AsyncGenerator<ExecutionRecord> {
  for await (const page of pagesOf<ExecutionRecord>((page) => store.feedback.executions({ ...filter, ...page }), {
    limit,
  }))
    yield* page.map(withoutTexts);
}

/** The same for these ids, the oldest first. */
export async function outcomesById({ store }: RolloutContext, ids: readonly string[]): Promise<ExecutionRecord[]> {
  const found: ExecutionRecord[] = [];
  for (let at = 0; at < ids.length; at += limit)
    found.push(...(await store.feedback.executions({ ids: ids.slice(at, at + limit), limit })).map(withoutTexts));
  return found.sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1));
}

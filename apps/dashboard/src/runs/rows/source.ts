import type { RunRow, RunRowOutcome, RunRows } from "@x/client";
import { sourceRowOf } from "@x/core";
import { textOf } from "../../lib/format.js";

/** A run's rows, some hundreds at a time: from the server, or from within a report. */
export type RowSource = (outcome: RunRowOutcome | undefined, cursor: string | undefined) => Promise<RunRows>;

export interface RowFilter {
  readonly outcome?: RunRowOutcome;
  readonly search: string;
}

/** Where the row stood in an uploaded file, else its place in the run. */
export const numberOf = ({ number, columns }: RunRow) => sourceRowOf(columns) ?? number;

/** The columns that the data had beside the input and the answer, such as an id. */
export const ownColumns = ({ columns = {} }: RunRow) =>
  Object.fromEntries(Object.entries(columns).filter(([name]) => !name.startsWith("whetstone_")));

const mostRemembered = 40;

/** Keeps the latest answers, so that turning a page or typing asks nothing again. */
export function remembering(source: RowSource): RowSource {
  const kept = new Map<string, RunRows>();
  return async (outcome, cursor) => {
    const key = `${outcome} ${cursor}`;
    const rows = kept.get(key) ?? (await source(outcome, cursor));
    kept.set(key, rows);
    if (kept.size > mostRemembered) kept.delete(kept.keys().next().value as string);
    return rows;
  };
}

/** The rows that pass a filter. Between batches the browser gets its turn. */
export async function* matching(source: RowSource, { outcome, search }: RowFilter, signal?: AbortSignal) {
  const wanted = search.trim().toLowerCase();
  const matches = (row: RunRow) =>
    [
      ...Object.values(row.input),
      ...Object.values(ownColumns(row)),
      row.expected,
      ...row.answers.flatMap(({ output, error }) => [output, error]),
    ].some((value) => textOf(value).toLowerCase().includes(wanted));
  for (let cursor: string | undefined; ; ) {
    signal?.throwIfAborted();
    const { items, next, missing } = await source(outcome, cursor);
    yield { items: wanted ? items.filter(matches) : items, missing };
    if (!next) return;
    cursor = next;
    await new Promise((resolve) => setTimeout(resolve));
  }
}

/** `count` of the matching rows, after the first `from`. It reads no further than it must. */
export async function sliceOf(batches: ReturnType<typeof matching>, from: number, count: number) {
  const rows: RunRow[] = [];
  let seen = 0;
  let missing: RunRows["missing"];
  for await (const { items, ...batch } of batches) {
    missing ??= batch.missing;
    rows.push(...items.slice(Math.max(0, from - seen), from + count - seen));
    seen += items.length;
    if (seen > from + count) return { rows, from, missing, total: undefined };
  }
  return { rows, from, missing, total: seen };
}

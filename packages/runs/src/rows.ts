import { limits, parsed, type RunRow, type RunRows, type RunRowsQuery } from "@x/core";
import { feedbackIdOf } from "@x/feedback";
import * as z from "zod";
import type { RunsContext } from "./context.js";
import { type Outcome, rowsIn } from "./outcome.js";
import { kinds, readRun } from "./record.js";

const pageRows = 500;
const pageLength = 2 ** 18;
/** One request reads no more than this, however rare the rows that it asks for. */
const mostPagesRead = 100;

/**
 * Stores a run's rows a page at a time, and counts the pages.
 * @param shown The feedback that a prompt may have shown, and so any answer may quote.
 */
export async function writeRows(context: RunsContext, run: string, outcome: Outcome, shown: readonly string[]) {
  let [pages, length] = [0, 0];
  let [body, sources]: [RunRow[], string[]] = [[], [...shown]];
  async function flush(): Promise<void> {
    const page = { kind: kinds.rows, id: `${run}:${pages++}`, group: run, at: context.now(), body, sources };
    [body, sources, length] = [[], [...shown], 0];
    await context.store.documents.write([page]);
  }
  for (const [row, { columns }] of rowsIn(outcome)) {
    body.push(row);
    if (feedbackIdOf(columns)) sources.push(feedbackIdOf(columns));
    for (const value of Object.values(row.input)) length += typeof value === "string" ? value.length : 100;
    for (const { output = "", trace, context, repeats } of row.answers)
      length += output.length + (trace || context || repeats ? JSON.stringify([trace, context, repeats]).length : 0);
    if (row.columns) length += JSON.stringify(row.columns).length;
    if (body.length === pageRows || length > pageLength) await flush();
  }
  if (body.length > 0) await flush();
  return pages;
}

const rowsQuery = z.strictObject({
  outcome: z.enum(["passed", "failed", "fixed", "broken", "same", "errored"]).optional(),
  limit: z.int().min(1).max(limits.pageRecords).default(100),
  cursor: z
    .string()
    .regex(/^\d{1,9}-\d{1,9}$/, 'Give the "next" of the page before')
    .default("0-0"),
});

export async function readRows(context: RunsContext, id: string, query: RunRowsQuery = {}): Promise<RunRows> {
  const { outcome, limit, cursor } = parsed(rowsQuery, query);
  const { rowPages = 0, rowsPruned } = await readRun(context, id);
  if (rowsPruned) return { items: [], missing: "pruned" };
  const [first = 0, from = 0] = cursor.split("-").map(Number);
  const items: RunRow[] = [];
  let gap: Pick<RunRows, "missing"> = {};
  for (let page = first; page < rowPages; page++) {
    if (page - first === mostPagesRead) return { items, next: `${page}-0`, ...gap };
    const found = await context.store.documents.get<RunRow[]>(kinds.rows, `${id}:${page}`);
    if (!found) gap = { missing: "erased" };
    for (const row of found?.body ?? []) {
      if (row.number < from || (outcome && row.outcome !== outcome)) continue;
      if (items.length === limit) return { items, next: `${page}-${row.number}`, ...gap };
      items.push(row);
    }
  }
  return { items, ...gap };
}

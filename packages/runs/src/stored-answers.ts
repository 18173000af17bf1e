import { limits, type RunRow, type RunSummary, WhetstoneError } from "@x/core";
import type { RunsContext } from "./context.js";
import type { Details } from "./journal.js";
import { kinds, readRun, summaryOf } from "./record.js";
import { readRows } from "./rows.js";

export interface StoredAnswers {
  readonly run: RunSummary;
  readonly rows: readonly RunRow[];
  /** The names of the rows' inputs. */
  readonly variables: readonly string[];
  /** The rows as a file would hold them, with the answer under `expected`. */
  readonly records: readonly Record<string, unknown>[];
  /** The feedback that any answer may quote. */
  readonly sources: readonly string[];
}

export async function storedAnswers(context: RunsContext, id: string): Promise<StoredAnswers> {
  const run = summaryOf(await readRun(context, id));
  const gone = (why: string) => new WhetstoneError("NOT_FOUND", `The answers of run ${id} are not at hand: ${why}.`);
  if (run.state !== "done") throw gone(`it is ${run.state}`);
  const details = await context.store.documents.get<Details>(kinds.details, id);
  const rows: RunRow[] = [];
  let cursor: string | undefined;
  do {
    const { items, next, missing } = await readRows(context, id, { limit: limits.pageRecords, cursor });
    if (missing === "pruned")
      throw gone("they were deleted to make room for later runs. The setting runs.keepRows keeps more");
    if (missing || !details) throw gone("feedback that they could quote was erased");
    rows.push(...items);
    cursor = next;
  } while (cursor);

  const variables = [...new Set(rows.flatMap(({ input }) => Object.keys(input)))];
  const blanks = Object.fromEntries(variables.map((name) => [name, ""]));
  const records = rows.map(({ input, expected, columns }) => ({
    ...columns,
    ...blanks,
    ...input,
    ...(expected !== undefined && { expected }),
  }));
  return { run, rows, variables, records, sources: details?.body.sources ?? [] };
}

import type { RunRow, RunSummary } from "@x/client";
import { csvLine, downloadCsv } from "../../lib/csv.js";
import { textOf } from "../../lib/format.js";
import { matching, numberOf, ownColumns, type RowFilter, type RowSource } from "./source.js";

const parts = ["output", "score", "reason", "error", "failure"] as const;

const cellsOf = (row: RunRow) => ({ ...row.input, ...ownColumns(row) });

/** Saves every row that passes the filter, not only those on the page. */
export async function exportRows(run: RunSummary, source: RowSource, filter: RowFilter): Promise<void> {
  const batches: (readonly RunRow[])[] = [];
  const names = new Set<string>();
  let whole = true;
  for await (const { items, missing } of matching(source, filter)) {
    whole &&= !missing;
    batches.push(items);
    for (const row of items) for (const name of Object.keys(cellsOf(row))) names.add(name);
  }
  const sides = run.kind === "evaluate" ? [""] : ["baseline_", "candidate_"];
  const answerNames = sides.flatMap((side) => parts.map((part) => side + part));
  const own = ["row", "outcome", "expected", ...answerNames];
  const inputNames = [...names].map((name) => (own.includes(name) ? `input.${name}` : name));
  const lineOf = (row: RunRow) => {
    const cells = cellsOf(row);
    return csvLine([
      numberOf(row),
      row.outcome,
      ...[...names].map((name) => (Object.hasOwn(cells, name) ? textOf(cells[name]) : undefined)),
      row.expected,
      ...row.answers.flatMap((answer) => parts.map((part) => answer[part])),
    ]);
  };
  const lines = [csvLine(["row", "outcome", ...inputNames, "expected", ...answerNames])];
  for (const batch of batches) {
    lines.push(batch.map(lineOf).join(""));
    await new Promise((resolve) => setTimeout(resolve));
  }
  downloadCsv(`run-${run.id.slice(0, 8)}-${filter.outcome ?? "all"}.csv`, lines);
  if (!whole) throw new Error("The file lacks some rows, which have been deleted from the store.");
}

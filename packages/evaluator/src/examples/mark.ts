import { findColumn, type Table } from "../data/table.js";

/** The column and value that mark a drafted row. People's files hold them, so they never change. */
export const draftMark = { column: "label_source", value: "model-labelled" } as const;

/** The warning for a table with rows that still carry the mark of a draft. */
export function draftWarning(table: Table): string | undefined {
  const column = findColumn(table, draftMark.column);
  if (column === undefined) return undefined;
  const marked = table.records.filter(({ values }) => {
    const cell = values[column];
    return typeof cell === "string" && cell.trim().toLowerCase() === draftMark.value;
  });
  if (marked.length === 0) return undefined;
  const rows = `${marked.length} of the ${table.records.length} rows${table.file ? ` of ${table.file}` : ""}`;
  return `${rows} are ${draftMark.value}, so scores show agreement with a model. Check each row, then clear its "${column}".`;
}

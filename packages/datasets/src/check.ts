import { conflictsIn, type Row, rowsOf, type Table, type Typo, typosIn } from "@x/evaluator";
import { type DatasetColumns, standardTable } from "./columns.js";
import { type Suspect, suspectsIn } from "./suspects.js";

export interface DatasetCheck {
  readonly rows: number;
  /** Each is a set of rows with one input and more than one answer. */
  readonly conflicts: readonly (readonly Row[])[];
  readonly typos: readonly Typo[];
  /** The rows that are most likely to be mislabelled come first. Only labelling tasks have any. */
  readonly suspects: readonly Suspect[];
}

export function checkTable(given: Table, columns: DatasetColumns = {}): DatasetCheck {
  const { table, inputs } = standardTable(given, columns);
  const rows = rowsOf(table, { variables: inputs, optional: inputs, expected: "expected", answersOptional: true });
  return { rows: rows.length, conflicts: conflictsIn(rows), typos: typosIn(rows), suspects: suspectsIn(rows) };
}

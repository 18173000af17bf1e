import { asText, complaintColumns, hashOf, lookUp, type Variables, WhetstoneError } from "@x/core";
import { columnAt, findColumn, normalizeInput, type Table, tableOfRecords, withLastReplies } from "@x/evaluator";

export interface DatasetColumns {
  /** The columns that make a row's input. Default: all but the answer, ids and Whetstone's own. */
  readonly inputs?: readonly string[];
  /** The answer column. It is stored as `expected`. */
  readonly expected?: string;
}

const notInput = /^(expected|id|user|label_source|whetstone_.*|__.*|metadata\..*)$/i;

function missing(table: Table, name: string): WhetstoneError {
  return new WhetstoneError("MISSING_COLUMN", `There is no column "${name}".`, {
    place: { file: table.file },
    hint: `The columns are ${table.columns.map((column) => JSON.stringify(column)).join(", ")}.`,
  });
}

/** The table with its answers under `expected` and its inputs under the names given, and the names of its inputs. */
export function standardTable(
  read: Table,
  { inputs, expected }: DatasetColumns,
): { table: Table; inputs: readonly string[] } {
  const given = expected === undefined ? withLastReplies(read) : read;
  const answer = columnAt(given, expected ?? "expected");
  if (expected !== undefined && answer.column === undefined) throw missing(given, expected);
  if (answer.column !== "expected" && given.columns.includes("expected")) {
    throw new WhetstoneError(
      "INVALID_DATA",
      'The answers are stored as "expected", and another column has that name.',
      {
        place: { file: given.file },
        hint: "Rename that column.",
      },
    );
  }
  const renamed = new Map(inputs?.map((name) => [findColumn(given, name) ?? columnAt(given, name).column, name]));
  if (renamed.has(undefined)) throw missing(given, renamed.get(undefined) ?? "");
  const nameOf = (column: string) =>
    findColumn(given, renamed.get(column) ?? "") === column ? renamed.get(column) : column;

  const records = given.records.map(({ values, place }) => {
    const others = Object.entries(values).filter(([column]) => column !== answer.column || answer.path.length > 0);
    const value = answer.read(values);
    return {
      place,
      values: {
        ...Object.fromEntries(others.map(([column, cell]) => [nameOf(column), cell])),
        ...(value !== undefined && { expected: value }),
      },
    };
  });
  const table = tableOfRecords(records, given.file, [...given.warnings]);
  const found = inputs ?? table.columns.filter((column) => !notInput.test(column) && column !== answer.column);
  if (found.length > 0) return { table, inputs: found };
  throw new WhetstoneError("MISSING_COLUMN", "There is no column of inputs.", {
    place: { file: given.file },
    hint: "Name one with --input.",
  });
}

/** Two rows are one if they have the same input, and the same answer, complaint and assertions. */
export function identityOf(values: Variables, inputs: readonly string[]): string {
  const assertions = Object.keys(values).filter((column) => column.startsWith("__expected") && values[column] !== "");
  const textOf = (column: string) => asText(lookUp(values, column) ?? "");
  const answers = ["expected", complaintColumns.comment, ...assertions.sort()];
  return hashOf([
    inputs.map((column) => normalizeInput(textOf(column))),
    answers.map((column) => textOf(column).trim()),
  ]);
}

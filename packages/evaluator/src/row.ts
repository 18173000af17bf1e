import { asText, hashOf, lookUp, type Place, type Variables, WhetstoneError } from "@x/core";
import { findColumn, type Table } from "./data/table.js";
import { isAssertionColumn, refuseUnusedAffixes } from "./promptfoo/columns.js";

export interface Row {
  /** A hash of the normalised input: rows that differ only in case, spacing or closing punctuation share it. */
  readonly key: string;
  /** The values of the prompt's variables. The answer is never among them. */
  readonly input: Variables;
  readonly expected?: string;
  /** Rows of one group stay on one side of a split and count as one piece of evidence. */
  readonly group?: string;
  /** The row that this one is a near copy of, and is one piece of evidence with. `linkCopies` sets it. */
  readonly original?: Pick<Row, "key" | "group">;
  /** Present where a user wrote the row. No prompt's wording may quote it, and it is an example only if `shareable`. */
  readonly fromUser?: { readonly id: string; readonly shareable: boolean };
  /** Every column, as the file has it. */
  readonly columns: Variables;
  readonly place: Place;
}

export interface RowOptions {
  /** The prompt's variables; each is filled by the column of its name. */
  readonly variables: readonly string[];
  /** Those of `variables` that a row, or the whole table, may lack. */
  readonly optional?: readonly string[];
  /** The answer column. Default: `expected`. */
  readonly expected?: string;
  /** Allows rows with no answer, for scorers that need none. */
  readonly answersOptional?: boolean;
  readonly group?: string;
  /** Lets a row with a blank group stand alone. */
  readonly groupOptional?: boolean;
  /** Further columns that hold answers: a scorer's `answerColumns`. */
  readonly answerColumns?: readonly string[];
}

/** Binds a table's columns to a prompt's variables. Every row is checked here, before a call is spent on any. */
export function rowsOf(table: Table, options: RowOptions): Row[] {
  const {
    variables,
    optional = [],
    expected = "expected",
    answersOptional = false,
    group,
    answerColumns = [],
  } = options;
  const inputs = [...variables]
    .sort()
    .map((name) => inputColumn(table, name))
    .filter(({ name, column }) => column !== undefined || !optional.includes(name));
  const answer = findColumn(table, expected);
  const grouping = group === undefined ? undefined : findColumn(table, group);

  const missing = inputs.filter((input) => input.column === undefined).map((input) => `"${input.name}" for the prompt`);
  if (answer === undefined && (!answersOptional || options.expected)) missing.push(`"${expected}" for the answers`);
  if (group !== undefined && grouping === undefined) missing.push(`"${group}" for the groups`);
  for (const name of answerColumns) if (findColumn(table, name) === undefined) missing.push(`"${name}" for the scorer`);
  if (missing.length > 0) {
    const rename = answer === undefined && !answersOptional ? " Name the answer column with --expected." : "";
    throw new WhetstoneError("MISSING_COLUMN", `There is no column ${missing.join(", nor ")}.`, {
      place: { file: table.file },
      hint: `The columns are ${table.columns.map((column) => JSON.stringify(column)).join(", ")}.${rename}`,
    });
  }
  const answers = [
    answer,
    ...answerColumns.map((name) => findColumn(table, name)),
    ...table.columns.filter(isAssertionColumn),
  ];
  const leaked = inputs.find(({ column }) => column !== undefined && answers.includes(column))?.column;
  if (leaked !== undefined) {
    throw new WhetstoneError("INVALID_PROMPT", `The prompt would show the model the answer column "${leaked}".`, {
      hint: "Take that variable out of the prompt.",
    });
  }
  if (inputs.length === 0) {
    throw new WhetstoneError("INVALID_PROMPT", "The prompt has no variable, so every row would send the same text.", {
      hint: `Put a column in it, such as {{${table.columns.find((column) => !answers.includes(column)) ?? "text"}}}.`,
    });
  }
  refuseUnusedAffixes(table, variables);

  return table.records.map(({ values, place }) => {
    const refuse = (problem: string, field?: string) => {
      throw new WhetstoneError("INVALID_DATA", problem, {
        place: { ...place, field },
        hint: "Fill it in or remove the row.",
      });
    };
    const input = Object.fromEntries(
      inputs.flatMap(({ name, read }) => {
        const value = read(values);
        if (value === undefined && !optional.includes(name)) refuse("The value is missing.", name);
        return value === undefined ? [] : [[name, value]];
      }),
    );
    const texts = inputs.map(({ name }) => normalizeInput(asText(input[name] ?? "", name)));
    if (texts.every((text) => text === "")) refuse("The input is blank.", inputs[0]?.column);
    // Where every row needs an answer, `null` is one, such as the right value of a field that a document lacks.
    const isNull = !answersOptional && answer !== undefined && lookUp(values, answer) === null;
    const answerText = isNull ? "null" : cellText(values, answer);
    if (answerText === undefined && !answersOptional) refuse("The answer is blank.", answer);
    const groupText = cellText(values, grouping);
    const needsGroup = grouping !== undefined && !options.groupOptional;
    if (needsGroup && groupText === undefined) refuse("The group is blank.", grouping);
    return {
      key: hashOf(texts),
      input,
      expected: answerText,
      group: groupText && normalizeInput(groupText),
      columns: values,
      place,
    };
  });
}

/** Rows with the same unit are not independent evidence. */
export function unitOf(row: Pick<Row, "key" | "group" | "original">): string {
  const { key, group } = row.original ?? row;
  return group === undefined ? key : `group:${group}`;
}

/** Row keys are stored, so this never changes. */
export function normalizeInput(text: string): string {
  const plain = text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  let end = plain.length;
  while (end > 1 && ".!?。؟ ".includes(plain.charAt(end - 1))) end--;
  return plain.slice(0, end);
}

/** `{{customer.name}}` reads the column of that name, or else a field of the column `customer`. */
function inputColumn(table: Table, name: string) {
  const whole = findColumn(table, name);
  const [first = name, ...path] = name.split(".");
  const column = whole ?? findColumn(table, first);
  const read = (values: Variables) => {
    const cell = column === undefined ? undefined : lookUp(values, column);
    return whole === undefined ? lookUp({ cell }, ["cell", ...path].join(".")) : cell;
  };
  return { name, column, read };
}

function cellText(values: Variables, column: string | undefined): string | undefined {
  const value = column === undefined ? undefined : lookUp(values, column);
  return value === undefined || value === null ? undefined : asText(value, column).trim() || undefined;
}

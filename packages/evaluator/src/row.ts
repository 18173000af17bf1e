import { asText, complaintIn, hashOf, lookUp, type Place, type Variables, WhetstoneError } from "@x/core";
import { findColumn, isObject, type Table } from "./data/table.js";
import { isAssertionColumn, refuseUnusedAffixes } from "./promptfoo/columns.js";
import { structureOf } from "./scorers/json-value.js";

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
  const answerPath = columnAt(table, expected);
  const answer = answerPath.column;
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
  // Two fields of one column, such as `data.question` and `data.answer`, do not show each other.
  const isApart = ({ column, path }: Source) =>
    column === answer && path.length > 0 && answerPath.path.length > 0 && path[0] !== answerPath.path[0];
  const leaked = inputs.find(
    (input) => input.column !== undefined && answers.includes(input.column) && !isApart(input),
  )?.column;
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
    const isNull = !answersOptional && !complaintIn(values) && answerPath.read(values) === null;
    const answerText = isNull ? "null" : cellText(answerPath.read(values), answer);
    if (answerText === undefined && !answersOptional && !complaintIn(values)) refuse("The answer is blank.", answer);
    const groupText = cellText(grouping && lookUp(values, grouping), grouping);
    const needsGroup = grouping !== undefined && !options.groupOptional;
    if (needsGroup && groupText === undefined) refuse("The group is blank.", grouping);
    const first = firstValuesIn(values);
    return {
      key: hashOf(
        first
          ? inputs.map(({ name, read }) => normalizeInput(asText(read({ ...values, ...first }) ?? "", name)))
          : texts,
      ),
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

type Source = ReturnType<typeof columnAt>;

/** `customer.name` is the column of that name, or else a field of the column `customer`. */
export function columnAt(table: Pick<Table, "file" | "columns">, name: string) {
  const whole = findColumn(table, name);
  const [first = name, ...rest] = name.split(".");
  const [column, path] = whole === undefined ? [findColumn(table, first), rest] : [whole, []];
  const read = (values: Variables) => {
    const cell = column === undefined ? undefined : lookUp(values, column);
    if (path.length === 0) return cell;
    return lookUp({ cell: typeof cell === "string" ? structureOf(cell) : cell }, ["cell", ...path].join("."));
  };
  return { name, column, path, read };
}

/** A variable with no column of its own may be a field of the column `inputs` or `input`, as other tools export rows. */
function inputColumn(table: Table, name: string): Source {
  const own = columnAt(table, name);
  if (own.column !== undefined) return own;
  const nested = ["inputs", "input"].map((column) => ({ ...columnAt(table, `${column}.${name}`), name }));
  return (
    nested.find(({ column, read }) => column && table.records.some(({ values }) => read(values) !== undefined)) ?? own
  );
}

/** Holds the values that a row's cells had before they were corrected. Its key is made of those, so that it keeps its side of the split. */
export const firstValuesColumn = "whetstone_first";

function firstValuesIn(values: Variables): Variables | undefined {
  const cell = values[firstValuesColumn];
  const first = typeof cell === "string" ? structureOf(cell) : cell;
  return isObject(first) ? first : undefined;
}

function cellText(value: unknown, column?: string): string | undefined {
  return value === undefined || value === null ? undefined : asText(value, column).trim() || undefined;
}

/** Unlike its `key`, this changes when a row's input is corrected. */
export const inputKeyOf = ({ input }: Row): string => hashOf(Object.values(input).map((value) => asText(value ?? "")));

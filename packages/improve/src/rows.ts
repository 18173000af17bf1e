import type { Prompt } from "@x/core";
import { inputVariables, optionalVariables, textOfInput, variablesOf } from "@x/core";
import type { Row, Table } from "@x/evaluator";
import {
  atRow,
  checkNames,
  columnAt,
  faultWarnings,
  isContextColumn,
  isResultsColumn,
  missingContext,
  normalizeInput,
  readTable,
  resultsIn,
  rowsOf,
  splitTranscripts,
  tableOf,
  usualSteps,
} from "@x/evaluator";
import { misfitWarning } from "./misfits.js";
import type { Run } from "./run.js";
import { unreachableWarning } from "./unreachable.js";

/** The path of a data file, or its records. */
export type DataSource = string | readonly Record<string, unknown>[];

/** Which columns of a table hold what. */
export interface Columns {
  /** The answer column. Default: `expected`. */
  readonly expected?: string;
  /** A column whose equal values mark related rows. */
  readonly group?: string;
  readonly maxSteps?: number;
}

/** How a table's columns become the inputs of `prompts`, or of the run's task. */
export function bindingFor({ task }: Run, prompts: readonly Prompt[], { expected, group, maxSteps }: Columns) {
  const inputs = task?.inputs ?? (task?.isOpaque ? [] : undefined);
  const variables = [...new Set(inputs ?? prompts.flatMap(variablesOf))];
  const needed =
    inputs ?? prompts.flatMap((each) => variablesOf(each).filter((name) => !optionalVariables(each).includes(name)));
  const optional = variables.filter((name) => !needed.includes(name));
  const columns = [...variables, expected ?? "expected", ...(group ? [group] : [])];
  return { prompts, variables, optional, expected, group, maxSteps, columns };
}

type Binding = ReturnType<typeof bindingFor> & {
  readonly groupOptional?: boolean;
  /** A row may lack its answer, since a model will write it. */
  readonly isTaught?: boolean;
};

/** A task that names no columns gets those of the first table, but for the answers, the groups and Whetstone's own. */
export function withTaskColumns<Given extends Binding>(run: Run, table: Table, binding: Given): Given {
  const { task, scorer } = run;
  if (!task?.isOpaque) return binding;
  const { expected = "expected", group } = binding;
  const hidden = [expected, group ?? [], scorer.answerColumns ?? []].flat().map((name) => columnAt(table, name).column);
  const inputs =
    task.inputs ?? table.columns.filter((name) => !hidden.includes(name) && !/^(__|whetstone_)/.test(name));
  run.task = Object.assign(task.bind(undefined), task, { inputs });
  return { ...binding, variables: inputs, optional: inputs };
}

/** The table's rows as the run's scorer needs them, with a warning for whatever may mislead. */
export async function bindRows(run: Run, table: Table, given: Binding): Promise<Row[]> {
  const binding = withTaskColumns(run, table, given);
  const { scorer, task, warn } = run;
  const { prompts, optional } = binding;
  const { needsExpected, answerColumns } = scorer;
  const rows = rowsOf(table, { ...binding, answersOptional: !needsExpected || binding.isTaught, answerColumns });
  checkNames(scorer, binding.isTaught ? rows.filter(({ expected }) => expected !== undefined) : rows);
  const agents = task || !table.columns.some(isResultsColumn) ? [] : prompts.filter(({ tools }) => tools);
  for (const prompt of agents) for (const row of rows) atRow(row, () => resultsIn(row.columns, prompt));
  if (agents.length > 0) run.maxSteps = binding.maxSteps ?? usualSteps;
  else if (binding.maxSteps)
    warn(
      'No tools are run, so the limit on steps does nothing. It needs a prompt with tools and a column "tool_results".',
    );
  if (scorer.needsContext && !task && agents.length === 0 && !table.columns.some(isContextColumn))
    throw missingContext(table.file);
  faultWarnings(rows).forEach(warn);
  const absent = optional.filter((name) => !rows.some((row) => Object.hasOwn(row.input, name)));
  if (absent.length > 0) warn(`No row has a value for "${absent.join('", "')}", so the prompt does without.`);
  // A task may turn the prompt's answer into anything.
  const checks = task || !needsExpected ? [misfitWarning] : [misfitWarning, unreachableWarning];
  const warnings = await Promise.all(checks.flatMap((check) => prompts.map((prompt) => check(prompt, rows))));
  for (const warning of new Set(warnings)) if (warning) warn(warning);
  return rows;
}

/** @param source A table is taken as it is. */
export async function loadTable(
  run: Pick<Run, "warn">,
  source: DataSource | Table,
  { columns, prompts, variables, expected }: Pick<Binding, "columns"> & Partial<Binding>,
): Promise<Table> {
  const read =
    typeof source === "string"
      ? await readTable(source, { columns })
      : "records" in Object(source)
        ? (source as Table)
        : tableOf(source as Exclude<DataSource, string>);
  const table = prompts && expected === undefined ? splitTranscripts(read, prompts, variables) : read;
  for (const warning of new Set([...read.warnings, ...table.warnings])) run.warn(warning);
  return table;
}

/** Tells the rows whose answer one of `prompts` holds as an example. */
export function isExampleOf(prompts: readonly Prompt[], inputs?: readonly string[]): (row: Row) => boolean {
  const checks = prompts.map((prompt) => {
    const names = inputVariables(prompt).filter((name) => inputs?.includes(name) ?? true);
    const keyOf = (input: Row["input"]) => normalizeInput(textOfInput(input, names));
    const shown = new Set(prompt.examples?.pool.map((example) => keyOf(example.input)));
    return (row: Row) => names.length > 0 && shown.size > 0 && shown.has(keyOf(row.input));
  });
  return (row) => checks.some((check) => check(row));
}

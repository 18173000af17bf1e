import { inputVariables, optionalVariables, type Prompt, textOfInput, variablesOf } from "@x/core";
import { draftWarning, normalizeInput, type Row, readTable, rowsOf, type Table, tableOf } from "@x/evaluator";
import { feedbackColumn } from "@x/feedback";
import { misfitWarning } from "./misfits.js";
import type { DataRunOptions, Run } from "./run.js";
import type { DataSource } from "./sources.js";

interface Binding extends Pick<DataRunOptions, "expected" | "group"> {
  readonly prompts: readonly Prompt[];
  /** The rows may end up in a version. */
  readonly storing?: boolean;
}

/** Reads `source` once, settles the run's scorer by it, and binds it to the prompts' variables or the task's inputs. */
export async function loadRows(
  run: Run,
  source: DataSource,
  { prompts, expected, group, storing }: Binding,
): Promise<Row[]> {
  const { warn, feedback } = run;
  const inputs = run.task?.inputs;
  const variables = [...new Set(inputs ?? prompts.flatMap(variablesOf))];
  const needed =
    inputs ?? prompts.flatMap((each) => variablesOf(each).filter((name) => !optionalVariables(each).includes(name)));
  const optional = variables.filter((name) => !needed.includes(name));
  const columns = [...variables, expected ?? "expected", ...(group ? [group] : [])];
  await feedback.admitPrompts(prompts);
  const table = await feedback.admitTable(await loadTable(run, source, columns), storing);
  const drafted = draftWarning(table);
  if (drafted) warn(drafted);

  const binding = { variables, optional, expected, group, groupOptional: table.columns.includes(feedbackColumn) };
  const readRows = () => rowsOf(table, { ...binding, answersOptional: true });
  const { needsExpected, answerColumns } = await run.scorerFor(table, readRows);
  const rows = rowsOf(table, { ...binding, answersOptional: !needsExpected, answerColumns });
  const absent = optional.filter((name) => !rows.some((row) => Object.hasOwn(row.input, name)));
  if (absent.length > 0) warn(`No row has a value for "${absent.join('", "')}", so the prompt does without.`);
  for (const warning of new Set(await Promise.all(prompts.map((prompt) => misfitWarning(prompt, rows))))) {
    if (warning) warn(warning);
  }
  return rows;
}

/** @param columns The names that will be looked for. */
export async function loadTable(run: Run, source: DataSource, columns: readonly string[]): Promise<Table> {
  const table = typeof source === "string" ? await readTable(source, { columns }) : tableOf(source);
  for (const warning of table.warnings) run.warn(warning);
  return table;
}

/** Tells the rows whose answer one of `prompts` holds as an example. */
export function isExampleOf(prompts: readonly Prompt[], inputs?: readonly string[]): (row: Row) => boolean {
  const checks = prompts.map((prompt) => {
    const names = inputVariables(prompt).filter((name) => inputs?.includes(name) ?? true);
    const keyOf = (input: Row["input"]) => normalizeInput(textOfInput(input, names));
    const shown = new Set(prompt.examples?.pool.map((example) => keyOf(example.input)));
    return (row: Row) => shown.size > 0 && shown.has(keyOf(row.input));
  });
  return (row) => checks.some((check) => check(row));
}

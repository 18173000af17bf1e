import type { Prompt } from "@x/core";
import type { Row } from "@x/evaluator";
import { draftWarning, rowsOf } from "@x/evaluator";
import { feedbackColumn } from "@x/feedback";
import type { Columns, DataSource } from "@x/improve";
import { bindingFor, bindRows, loadTable } from "@x/improve";
import type { DataRun } from "./run.js";

interface Binding extends Columns {
  readonly prompts: readonly Prompt[];
  /** The rows may end up in a version. */
  readonly storing?: boolean;
}

/** Reads `source` once, settles the run's scorer by it, and binds it to the prompts' variables or the task's inputs. */
export async function loadRows(
  run: DataRun,
  source: DataSource,
  { prompts, storing, ...columns }: Binding,
): Promise<Row[]> {
  const { warn, feedback } = run;
  const wanted = bindingFor(run, prompts, columns);
  await feedback.admitPrompts(prompts);
  const table = await feedback.admitTable(await loadTable(run, source, wanted.columns), storing);
  const drafted = draftWarning(table);
  if (drafted) warn(drafted);

  const binding = { ...wanted, groupOptional: table.columns.includes(feedbackColumn) };
  run.scorer = await run.scorerFor(table, () => rowsOf(table, { ...binding, answersOptional: true }));
  return bindRows(run, table, binding);
}

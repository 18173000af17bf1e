import { chunksVariable, counted, describePlace, mapConcurrent, type Prompt } from "@x/core";
import type { Row, Table } from "@x/evaluator";
import { checkNames, chunksOf, draftWarning, rowsOf } from "@x/evaluator";
import { feedbackColumn } from "@x/feedback";
import type { Columns, DataSource } from "@x/improve";
import { bindingFor, bindRows, loadTable, withTaskColumns } from "@x/improve";
import { createDetector } from "@x/injection";
import { slipWarnings } from "@x/versioning";
import { withStored } from "./datasets.js";
import type { DataRun } from "./run.js";

interface Binding extends Columns {
  readonly prompts: readonly Prompt[];
  /** The rows may end up in a version. */
  readonly storing?: boolean;
  /** The scores that gates name, and those that must be kept. They must exist for these rows. */
  readonly gated?: readonly string[];
  readonly keep?: readonly string[];
  readonly isTaught?: boolean;
}

/** Reads `source` once, settles the run's scorer by it, and binds it to the prompts' variables or the task's inputs. */
export async function loadRows(
  run: DataRun,
  source: DataSource | Table,
  { prompts, storing, gated, keep, isTaught, ...columns }: Binding,
): Promise<Row[]> {
  const { warn, feedback } = run;
  const wanted = bindingFor(run, prompts, columns);
  await feedback.admitPrompts(prompts);
  const table = await feedback.admitTable(
    await loadTable(run, await withStored(run.datasets, source), wanted),
    storing,
  );
  run.tables.push(table);
  if (run.tables.length === 1 && !run.task) for (const warning of new Set(prompts.flatMap(slipWarnings))) warn(warning);
  const drafted = draftWarning(table);
  if (drafted) warn(drafted);

  const binding = withTaskColumns(run, table, {
    ...wanted,
    isTaught,
    groupOptional: table.columns.includes(feedbackColumn),
  });
  run.scorer = await run.scorerFor(table, () => rowsOf(table, { ...binding, answersOptional: true }));
  const rows = await bindRows(run, table, binding);
  if (run.tables.length === 1 && (gated?.length || keep?.length)) checkNames(run.scorer, rows, { scores: keep, gated });
  await warnOfInjections(run, prompts, rows);
  return rows;
}

/** Serving screens chunks as they come. Rows are the team's own, so they are run as they stand, and the team is told. */
async function warnOfInjections(run: DataRun, prompts: readonly Prompt[], rows: readonly Row[]): Promise<void> {
  const name = prompts.map(chunksVariable).find(Boolean);
  if (name === undefined) return;
  const { threshold, patterns } = (await run.settings.read()).screening;
  const { detect } = createDetector({ threshold, customPatterns: patterns });
  const isFlagged = async ({ input }: Row) =>
    chunksOf(input[name]).some((text) => detect(text, { source: "chunk" }).isInjection);
  const flags = await mapConcurrent(rows, 1, isFlagged);
  const [first, ...others] = rows.filter((_, at) => flags[at]);
  if (first)
    run.warn(
      `The chunks of ${counted(others.length + 1, "row")} look like a prompt injection, first at ${describePlace(first.place)}.`,
    );
}

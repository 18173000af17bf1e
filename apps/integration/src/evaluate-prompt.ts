import { WhetstoneError } from "@x/core";
import { callsPerRow, type Evaluation, evaluate, linkCopies } from "@x/evaluator";
import type { RunReport } from "@x/improve";
import { isExampleOf, warnOfCopies, withCopies } from "@x/improve";
import type { Hooked } from "@x/runs";
import type { SearchLog } from "./improve/searched-rows.js";
import { wasSearchedFor } from "./improve/searched-rows.js";
import { loadRows } from "./load-rows.js";
import type { DataRun, RunContext } from "./run.js";
import { beginRun, type DataRunOptions, startRun } from "./run.js";
import type { SourceContext } from "./sources.js";
import { type LoadedPrompt, loadPromptFor, type PromptSource } from "./sources.js";

export interface EvaluateOptions extends DataRunOptions {
  /** A column to break the results down by. */
  readonly by?: string;
}

export type EvaluateContext = RunContext & SourceContext & SearchLog;

export type EvaluateResult = Evaluation & RunReport & { readonly run: string };

export async function evaluatePrompt(
  context: EvaluateContext,
  source: PromptSource,
  options: Hooked<EvaluateOptions>,
): Promise<EvaluateResult> {
  const loaded = await loadPromptFor(context, source, options.model);
  const { prompt } = loaded;
  const run = await startRun(context, options);
  const rows = linkCopies(await loadRows(run, options.data, { ...options, prompts: [prompt] }));
  warnOfCopies(rows, run.warn);
  const searched = withCopies(rows, await wasSearchedFor(context, [loaded], run.warn)).size;
  if (searched > 0) {
    run.warn(
      `${searched} of the ${rows.length} rows, or copies of them, were seen by the search that found the prompt, which flatters its score.`,
    );
  }
  const shown = withCopies(rows, isExampleOf([prompt], run.task?.inputs)).size;
  if (shown > 0)
    run.warn(`${shown} of the ${rows.length} rows are among the prompt's own examples, which flatters its score.`);

  await beginEvaluating(run, rows.length, [loaded], options);
  const evaluation = await run.onCurrentModels(() => evaluate(prompt, { ...run.running(), rows, by: options.by }));
  return { ...evaluation, ...run.report(), run: options.hooks.id };
}

/** Refuses, before anything is spent, a budget that cannot pay for `rows` rows of each prompt. */
export async function beginEvaluating(
  run: DataRun,
  rows: number,
  prompts: readonly LoadedPrompt[],
  { budget, hooks }: Hooked<DataRunOptions>,
): Promise<void> {
  const calls = prompts.reduce((sum, { prompt }) => sum + rows * callsPerRow(run, prompt), 0);
  if (budget?.calls !== undefined && budget.calls < calls) {
    throw new WhetstoneError(
      "BUDGET_TOO_SMALL",
      `This needs up to ${calls} calls, and the budget is ${budget.calls}.`,
      {
        hint: "Raise the budget or give fewer rows.",
      },
    );
  }
  run.enter("evaluate", calls);
  await beginRun(hooks, run, prompts);
}

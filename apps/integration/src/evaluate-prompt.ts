import type { Version } from "@x/core";
import { WhetstoneError } from "@x/core";
import type { Comparison, GateResult, Gates, Row } from "@x/evaluator";
import { callsPerRow, createGates, type Evaluation, evaluate, linkCopies, unusedWarning } from "@x/evaluator";
import type { RunReport } from "@x/improve";
import { isExampleOf, warnOfCopies, withCopies } from "@x/improve";
import type { Hooked } from "@x/runs";
import type { SearchLog } from "./improve/searched-rows.js";
import { wasSearchedFor } from "./improve/searched-rows.js";
import { loadRows } from "./load-rows.js";
import type { DataRun, RunContext } from "./run.js";
import { beginRun, type DataRunOptions, startRun } from "./run.js";
import type { SourceContext } from "./sources.js";
import { type LoadedPrompt, loadPromptFor, nameOf, otherModelWarning, type PromptSource } from "./sources.js";

export interface EvaluateOptions extends DataRunOptions {
  /** A column to break the results down by. */
  readonly by?: string;
}

export type EvaluateContext = RunContext & SourceContext & SearchLog;

/** What every run's result has beside its scores. */
export interface Finished extends RunReport {
  /** The id of the stored run. */
  readonly run: string;
  /** One for each condition of `failOn`, where there are any. */
  readonly gates?: readonly GateResult[];
}

export type EvaluateResult = Evaluation & Finished;

/** The result with what its gates say of it. */
export function gated<Result extends Evaluation | Comparison>(
  result: Result,
  gates: Gates,
): Result & Pick<Finished, "gates"> {
  const found = gates(result);
  return found.length > 0 ? { ...result, gates: found } : result;
}

export async function evaluatePrompt(
  context: EvaluateContext,
  source: PromptSource,
  options: Hooked<EvaluateOptions>,
): Promise<EvaluateResult> {
  const gates = createGates(options.failOn ?? [], { comparing: false });
  const loaded = await loadPromptFor(context, source, options.model);
  const { prompt } = loaded;
  const run = await startRun(context, {
    ...options,
    model: loaded.model,
    name: options.task && (await nameOf(source, loaded)),
  });
  const elsewhere = otherModelWarning(prompt, run.model);
  if (elsewhere) run.warn(elsewhere);
  const rows = linkCopies(await loadRows(run, options.data, { ...options, prompts: [prompt], gated: gates.names }));
  warnOfCopies(rows, run.warn);
  await warnOfSeenRows(context, run, loaded, rows);
  if (source === loaded.version?.name) await warnIfNotServed(context, run, loaded.version);
  await beginEvaluating(run, rows.length, [loaded], options);
  const evaluation = await run.onCurrentModels(() => evaluate(prompt, { ...run.running(), rows, by: options.by }));
  const unused = run.task?.isOpaque && run.name !== undefined && unusedWarning([run.name], evaluation.results);
  if (unused) run.warn(unused);
  return { ...gated(evaluation, gates), ...run.report(), run: options.hooks.id };
}

/** After a rollback, a bare name is the version that was taken back, and not the one that applications get. */
async function warnIfNotServed({ registry }: EvaluateContext, run: DataRun, { name, id, number }: Version) {
  const { production = id } = await registry.labels(name);
  if (production === id) return;
  run.warn(
    `This scores version ${number}, the newest on main. To score what applications get, name ${name}@production.`,
  );
}

export async function warnOfSeenRows(
  context: SearchLog,
  run: DataRun,
  loaded: LoadedPrompt,
  rows: readonly Row[],
): Promise<void> {
  const searched = withCopies(rows, await wasSearchedFor(context, [loaded], run.warn)).size;
  if (searched > 0) {
    run.warn(
      `${searched} of the ${rows.length} rows, or copies of them, were seen by the search that found the prompt, which flatters its score.`,
    );
  }
  const shown = withCopies(rows, isExampleOf([loaded.prompt], run.task?.inputs)).size;
  if (shown > 0)
    run.warn(`${shown} of the ${rows.length} rows are among the prompt's own examples, which flatters its score.`);
}

/** Tells the stored run that `rows` rows of each prompt are about to be answered. */
export async function beginEvaluating(
  run: DataRun,
  rows: number,
  prompts: readonly LoadedPrompt[],
  options: Hooked<DataRunOptions>,
): Promise<void> {
  expectCalls(
    run,
    prompts.reduce((sum, { prompt }) => sum + rows * callsPerRow(run, prompt), 0),
    options,
  );
  await beginRun(options.hooks, run, prompts);
}

/** Refuses, before anything is spent, a budget that cannot pay for these calls. */
export function expectCalls(run: DataRun, calls: number, { budget }: Pick<DataRunOptions, "budget">): void {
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
}

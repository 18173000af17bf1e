import { draftExamples, newDataFile } from "@x/evaluator";
import type { RunReport } from "@x/improve";
import type { RunContext } from "./run.js";
import { type DataRunOptions, startRun } from "./run.js";
import type { SourceContext } from "./sources.js";
import { loadPromptFor, type PromptSource } from "./sources.js";

export interface ExamplesOptions
  extends Pick<DataRunOptions, "model" | "budget" | "seed" | "signal" | "onProgress" | "onWarning"> {
  readonly count: number;
  /** The possible answers. Each gets an equal share of the rows. */
  readonly labels?: readonly string[];
  /** A .csv, .jsonl or .json file to create. One that exists is refused before any call. */
  readonly out?: string;
}

export interface ExamplesResult extends RunReport {
  /** Fewer than `count` where the model or the budget fell short; a warning then says so. */
  readonly records: readonly Record<string, unknown>[];
}

export async function draftRows(
  context: RunContext & SourceContext,
  source: PromptSource,
  options: ExamplesOptions,
): Promise<ExamplesResult> {
  const { count, labels, out, budget, seed, signal, onProgress } = options;
  const { prompt } = await loadPromptFor(context, source, options.model);
  const write = out === undefined ? undefined : await newDataFile(out);
  // Progress counts rows here, since nobody knows how many calls they will take.
  const run = await startRun(context, { ...options, onProgress: undefined });
  const onRows = (done: number) => onProgress?.({ phase: "draft", done, cached: 0, total: count });
  await run.feedback.admitPrompts([prompt]);
  const { model } = run.running();
  const drafts = await draftExamples(prompt, { model, count, labels, calls: budget?.calls, seed, signal, onRows });
  if (drafts.shortfall) run.warn(drafts.shortfall);
  await write?.(drafts.records);
  return { records: drafts.records, ...run.report() };
}

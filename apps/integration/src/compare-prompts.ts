import { WhetstoneError } from "@x/core";
import { type Comparison, compareEvaluations, evaluate } from "@x/evaluator";
import type { Context } from "./context.js";
import { beginEvaluating } from "./evaluate-prompt.js";
import { type DataRunOptions, type RunReport, startRun } from "./run.js";
import { isExampleOf, loadPrompt, loadRows, type PromptSource } from "./sources.js";

export type CompareResult = Comparison & RunReport;

/** A plain paired test on every row. It counts no look, so a regression gate stays as sharp however often it runs. */
export async function comparePrompts(
  context: Context,
  sources: readonly [baseline: PromptSource, candidate: PromptSource],
  options: DataRunOptions,
): Promise<CompareResult> {
  const { prompt: baseline } = await loadPrompt(context, sources[0]);
  const { prompt: candidate } = await loadPrompt(context, sources[1]);
  const prompts = [baseline, candidate];
  const run = await startRun(context, options);
  const all = await loadRows(options.data, { ...options, prompts, scorer: run.scorer, warn: run.warn });

  const isExample = isExampleOf(prompts);
  const rows = all.filter((row) => !isExample(row));
  if (rows.length === 0) {
    throw new WhetstoneError("TOO_FEW_ROWS", "Every row is among the prompts' own examples.", {
      hint: "Compare on other rows.",
    });
  }
  if (rows.length < all.length) {
    run.warn(
      `${all.length - rows.length} of the ${all.length} rows are among a prompt's own examples, and are left out.`,
    );
  }

  beginEvaluating(run, 2 * rows.length);
  const running = { ...run.running(), rows };
  const comparison = compareEvaluations(await evaluate(baseline, running), await evaluate(candidate, running));
  return { ...comparison, ...run.report() };
}

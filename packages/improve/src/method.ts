import { type Model, type Prompt, WhetstoneError } from "@x/core";
import { callsPerRow, checkComparison, type Row, rubricJudge } from "@x/evaluator";
import { defaultMargin, type Optimizer, optimizerNamed } from "@x/optimizer";
import type { ImproveSetup } from "./options.js";
import type { Run } from "./run.js";
import { dearestRow, strategyOptimizer } from "./strategy-optimizer.js";
import { loadTraces } from "./traces.js";

/** How a run searches, and what its proof has to show. */
export interface Method {
  readonly optimizer: Optimizer;
  readonly rewriter: Model;
  readonly margin?: number;
  /** The most calls that running and scoring one row takes. */
  readonly perRow: { readonly baseline: number; readonly candidate: number };
  /** Whether the prompt or a candidate may have a strategy. */
  readonly reasons: boolean;
}

export async function chooseMethod(
  run: Run,
  prompt: Prompt,
  options: ImproveSetup,
  judging: readonly Row[],
): Promise<Method> {
  const { optimizer = "auto", rewriter, criteria } = options;
  const names = typeof optimizer === "string" ? optimizer : "";
  const uses = (name: string) => names.split(",").some((step) => step.split("=").at(-1)?.trim() === name);
  // A shorter prompt or a smaller model is not meant to score higher, so without a margin its proof would say nothing.
  const margin = options.margin ?? (uses("compress") || options.candidateModel ? defaultMargin : undefined);
  checkComparison({ margin, by: options.by }, judging);
  const unfit = run.beside && names.split(",").find((step) => !["", "auto", "gepa"].includes(step.trim()));
  if (unfit) {
    throw new WhetstoneError("INVALID_ARGUMENT", `The optimiser "${unfit}" works on one prompt.`, {
      hint: "For several, choose auto or gepa. To improve one of them, commit the others and name that one alone.",
    });
  }
  if (prompt.dotprompt) requireAddingOnly(names, prompt.syntax);
  if (criteria !== undefined && !uses("prefpo") && run.scorer.id !== rubricJudge(criteria).id)
    run.warn("The criteria are not used: only the optimiser prefpo reads them.");
  if (options.traces !== undefined && !uses("cot-distillation"))
    run.warn("The traces are not used: only the optimiser cot-distillation reads them.");
  const traces =
    options.traces === undefined ? undefined : await loadTraces(options.traces, { prompt, judging, warn: run.warn });
  const others = { strategy: () => strategyOptimizer(run, prompt) };
  const named =
    typeof optimizer === "string" ? optimizerNamed(optimizer, { prompt, margin, criteria, traces, others }) : optimizer;
  const triesStrategies = uses("strategy");
  const baseline = callsPerRow(run, prompt);
  return {
    optimizer: named,
    perRow: { baseline, candidate: Math.max(baseline, triesStrategies ? dearestRow(run) : 0) },
    reasons: triesStrategies || prompt.strategy !== undefined,
    rewriter: rewriter ?? run.model,
    margin,
  };
}

/** A dotprompt template is a program, which no optimiser rewrites. These add instructions or examples beside it. */
const addingOnly = ["auto", "gepa", "instructions", "few-shot", "knn-few-shot", "strategy", "context"];

function requireAddingOnly(names: string, syntax: string): void {
  const steps = names.split(",").map((step) => step.trim());
  // A step that names a section is checked against the prompt's open sections.
  const other = steps.find((step) => step !== "" && !step.includes("=") && !addingOnly.includes(step));
  if (other === undefined) return;
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    `The optimiser "${other}" cannot work on a ${syntax} template with logic.`,
    {
      hint: `Choose from: ${addingOnly.join(", ")}.`,
    },
  );
}

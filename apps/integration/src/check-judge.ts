import { WhetstoneError } from "@x/core";
import { asSet, checkJudge, type JudgeCheck, type JudgeCheckOptions, type Scorer } from "@x/evaluator";
import type { RunReport } from "@x/improve";
import { loadTable } from "@x/improve";
import { withStored } from "./datasets.js";
import type { RunContext } from "./run.js";
import { type DataRunOptions, startRun } from "./run.js";

export interface CheckJudgeOptions
  extends Omit<
      DataRunOptions,
      "scorer" | "scorers" | "primary" | "failOn" | "group" | "task" | "judge" | "repeat" | "maxSteps"
    >,
    Pick<JudgeCheckOptions, "output" | "label" | "inputs" | "threshold"> {
  /** The scorer under test. It consults `model`. */
  readonly scorer: string | Scorer;
}

export type CheckJudgeResult = JudgeCheck & RunReport;

export async function checkJudgeOn(context: RunContext, options: CheckJudgeOptions): Promise<CheckJudgeResult> {
  const run = await startRun(context, options);
  const { output = "output", label = "label", inputs = [] } = options;
  const table = await run.feedback.admitTable(
    await loadTable(run, await withStored(run.datasets, options.data), { columns: [output, label, ...inputs] }),
  );
  const calls = table.records.length * (run.scorer.calls ?? 0);
  if (run.budget.remaining.calls < calls) {
    const problem = `The judge needs up to ${calls} calls, and the budget is ${run.budget.remaining.calls}.`;
    throw new WhetstoneError("BUDGET_TOO_SMALL", problem, { hint: "Raise the budget or give fewer rows." });
  }
  run.enter("evaluate", calls);
  const { model: judge, concurrency } = run.running();
  return {
    ...(await checkJudge(table, { ...options, scorer: asSet(run.scorer).deciding, judge, concurrency })),
    ...run.report(),
  };
}

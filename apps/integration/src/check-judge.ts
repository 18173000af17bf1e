import { WhetstoneError } from "@x/core";
import type { JudgeCheck, JudgeCheckOptions, Row, Scorer } from "@x/evaluator";
import { asSet, casesOf, checkJudge } from "@x/evaluator";
import type { Alignment, Ledger, RunReport } from "@x/improve";
import { alignRubric, loadTable } from "@x/improve";
import { withStored } from "./datasets.js";
import { labelsIn, type RecordedContext, userColumn } from "./judging/recorded.js";
import type { RunContext } from "./run.js";
import { type DataRunOptions, startRun } from "./run.js";

export interface CheckJudgeOptions
  extends Omit<
      DataRunOptions,
      "scorer" | "scorers" | "primary" | "failOn" | "group" | "task" | "judge" | "repeat" | "maxSteps"
    >,
    Pick<JudgeCheckOptions, "output" | "other" | "label" | "inputs" | "threshold"> {
  /** The scorer under test. It consults `model`. */
  readonly scorer: string | Scorer;
}

export type CheckJudgeResult = JudgeCheck & RunReport;
export type AlignJudgeResult = Alignment & RunReport;

type Context = RunContext & RecordedContext & { readonly store: Ledger };

async function setUp(context: Context, options: CheckJudgeOptions) {
  const recorded = await labelsIn(context, options.data);
  const run = await startRun(context, { ...options, isPrivate: recorded?.table.columns.includes(userColumn) });
  const { output = "output", label = "label", inputs = [], other = recorded?.other } = options;
  const source = recorded?.table ?? (await withStored(run.datasets, options.data));
  const table = await run.feedback.admitTable(await loadTable(run, source, { columns: [output, label, ...inputs] }));
  return { run, table, checking: { ...options, other, scorer: asSet(run.scorer).deciding } };
}

export async function checkJudgeOn(context: Context, options: CheckJudgeOptions): Promise<CheckJudgeResult> {
  const { run, table, checking } = await setUp(context, options);
  const calls = table.records.length * (checking.other && run.scorer.calls === 1 ? 2 : (run.scorer.calls ?? 0));
  if (run.budget.remaining.calls < calls) {
    const problem = `The judge needs up to ${calls} calls, and the budget is ${run.budget.remaining.calls}.`;
    throw new WhetstoneError("BUDGET_TOO_SMALL", problem, { hint: "Raise the budget or give fewer rows." });
  }
  run.enter("evaluate", calls);
  const { model: judge, concurrency } = run.running();
  return { ...(await checkJudge(table, { ...checking, judge, concurrency })), ...run.report() };
}

export async function alignJudgeOn(context: Context, options: CheckJudgeOptions): Promise<AlignJudgeResult> {
  const { run, table, checking } = await setUp(context, options);
  const userOf = ({ columns }: Row) =>
    (columns[userColumn] as string | undefined) ?? run.feedback.feedbackOf(columns)?.id;
  const setup = { ...checking, userOf, ledger: context.store, file: table.file };
  return { ...(await alignRubric(run, casesOf(table, checking), setup)), ...run.report() };
}

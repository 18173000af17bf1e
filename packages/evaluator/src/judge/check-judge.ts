import { definePrompt, type Model } from "@x/core";
import { cohensKappa, type Interval, wilsonInterval } from "@x/stats";
import type { Table } from "../data/table.js";
import { evaluate } from "../evaluate.js";
import type { Row } from "../row.js";
import { type Case, type CaseOptions, casesOf, gradeCase } from "./cases.js";

export interface JudgeCheckOptions extends CaseOptions {
  /** The model that the scorer consults. */
  readonly judge: Model;
  readonly concurrency?: number;
  readonly signal?: AbortSignal;
}

export interface Disagreement {
  readonly row: Row;
  readonly output: string;
  /** The answer that `output` was compared with, where the rows are pairs. */
  readonly other?: string;
  /** Whether the label passes the answer, or prefers it to `other`. The judge said otherwise, or saw a tie. */
  readonly label: boolean;
  readonly score: number;
  readonly reason?: string;
}

export interface JudgeCheck {
  readonly rows: number;
  /** Rows on which the judge failed or gave no grade. They count in no figure. */
  readonly errors: number;
  readonly firstError?: string;
  /** The share of rows on which the judge and the label agree, and its 95% interval. */
  readonly agreement: number;
  readonly interval: Interval;
  /** Cohen's kappa: 0 for agreement by chance, 1 for full agreement. `null` where it is undefined. */
  readonly kappa: number | null;
  readonly disagreements: readonly Disagreement[];
}

/** Grades recorded answers with a scorer, and measures how far it agrees with their labels. */
export async function checkJudge(table: Table, options: JudgeCheckOptions): Promise<JudgeCheck> {
  const { scorer, judge, threshold, concurrency, signal } = options;
  const cases = casesOf(table, options);
  const byColumns = new Map(cases.map((each) => [each.row.columns, each]));
  const said = new Map<Case, boolean | undefined>();
  const { results, errors } = await evaluate(definePrompt("The recorded answer is replayed."), {
    rows: cases.map(({ row }) => row),
    model: judge,
    task: () => "",
    async scorer({ columns, ...scoring }) {
      const each = byColumns.get(columns) as Case;
      const { passes, ...score } = await gradeCase(each, { ...scoring, scorer, threshold });
      said.set(each, passes);
      return score;
    },
    concurrency,
    signal,
  });
  const graded = cases.flatMap((each, at) => {
    const { score, reason } = results[at] ?? {};
    const { row, output, other, label } = each;
    return score === undefined ? [] : [{ row, output, other, label, score, reason, passes: said.get(each) }];
  });
  const disagreements = graded.flatMap(({ passes, ...rest }) => (passes === rest.label ? [] : rest));
  const agreed = graded.length - disagreements.length;
  const kappa = cohensKappa(
    graded.map(({ label }) => String(label)),
    graded.map(({ passes }) => String(passes)),
  );
  return {
    rows: cases.length,
    errors,
    firstError: results.find(({ error }) => error)?.error?.message,
    agreement: agreed / graded.length,
    interval: wilsonInterval(agreed, graded.length),
    kappa: kappa.defined ? kappa.kappa : null,
    disagreements,
  };
}

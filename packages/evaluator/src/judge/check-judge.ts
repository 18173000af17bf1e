import { asText, definePrompt, lookUp, type Model, WhetstoneError } from "@x/core";
import { cohensKappa, type Interval, wilsonInterval } from "@x/stats";
import { findColumn, quoted, type Table } from "../data/table.js";
import { evaluate } from "../evaluate.js";
import { type Row, rowsOf } from "../row.js";
import { foldText } from "../scorers/normalize.js";
import type { Scorer } from "../scorers/scorer.js";
import type { Task } from "../task/task.js";

export interface JudgeCheckOptions {
  /** The scorer under test. */
  readonly scorer: Scorer;
  /** The model that it consults. */
  readonly judge: Model;
  /** The column of the answers to grade. Default: `output`. */
  readonly output?: string;
  /** The column that says whether each should pass. Default: `label`. */
  readonly label?: string;
  /** The columns that the answers reply to. Default: `input`, where there is one. */
  readonly inputs?: readonly string[];
  /** The column of reference answers. Default: `expected`, where there is one. */
  readonly expected?: string;
  /** The lowest score that passes. Default: 0.5. */
  readonly threshold?: number;
  readonly concurrency?: number;
  readonly signal?: AbortSignal;
}

export interface Disagreement {
  readonly row: Row;
  readonly output: string;
  /** Whether the label passes the answer. The judge said the opposite. */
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

const verdicts = new Map([
  ...["pass", "true", "yes", "1"].map((word) => [word, true] as const),
  ...["fail", "false", "no", "0"].map((word) => [word, false] as const),
]);

/** Grades recorded answers with a scorer, and measures how far it agrees with their labels. */
export async function checkJudge(table: Table, options: JudgeCheckOptions): Promise<JudgeCheck> {
  const { scorer, judge, output = "output", label = "label", expected, threshold = 0.5, concurrency, signal } = options;
  if (!(threshold > 0 && threshold <= 1)) {
    throw new WhetstoneError("INVALID_ARGUMENT", `The threshold must be above 0 and at most 1, not ${threshold}.`);
  }
  const { inputs = findColumn(table, "input") === undefined ? [] : ["input"] } = options;
  const [outputColumn, labelColumn] = [columnFor(table, output, "--output"), columnFor(table, label, "--label")];
  if (expected !== undefined && findColumn(table, expected) === labelColumn) {
    throw new WhetstoneError("INVALID_ARGUMENT", "The judge would be shown the labels as its reference answers.");
  }
  const rows = rowsOf(table, {
    variables: [outputColumn, ...inputs],
    expected,
    answersOptional: !scorer.needsExpected,
    answerColumns: [labelColumn, ...(scorer.answerColumns ?? [])],
  });
  const labels = rows.map((row) => labelOf(row, labelColumn));
  if (new Set(labels).size < 2) {
    throw new WhetstoneError(
      "INVALID_DATA",
      "Every row has the same label, so a judge that never varies would look perfect.",
      {
        place: { file: table.file, field: labelColumn },
        hint: "Label some good answers and some bad ones.",
      },
    );
  }

  const replay: Task = ({ input }) => asText(lookUp(input, outputColumn));
  const { results, errors } = await evaluate(definePrompt("The recorded answer is replayed."), {
    rows,
    model: judge,
    task: replay,
    scorer: ({ input: { [outputColumn]: _, ...input }, ...rest }) => scorer({ ...rest, input }),
    concurrency,
    signal,
  });
  const graded = results.flatMap(({ row, output = "", score, reason }, at) =>
    score === undefined ? [] : [{ row, output, label: labels[at] === true, score, reason }],
  );
  const disagreements = graded.filter(({ label, score }) => label !== score >= threshold);
  const agreed = graded.length - disagreements.length;
  const kappa = cohensKappa(
    graded.map(({ label }) => label),
    graded.map(({ score }) => score >= threshold),
  );
  return {
    rows: rows.length,
    errors,
    firstError: results.find(({ error }) => error)?.error?.message,
    agreement: agreed / graded.length,
    interval: wilsonInterval(agreed, graded.length),
    kappa: kappa.defined ? kappa.kappa : null,
    disagreements,
  };
}

function columnFor(table: Table, name: string, flag: string): string {
  const column = findColumn(table, name);
  if (column !== undefined) return column;
  throw new WhetstoneError("MISSING_COLUMN", `There is no column "${name}".`, {
    place: { file: table.file },
    hint: `The columns are ${quoted(table.columns)}. Name one with ${flag}.`,
  });
}

function labelOf({ columns, place }: Row, field: string): boolean {
  const text = asText(lookUp(columns, field) ?? "");
  const verdict = verdicts.get(foldText(text));
  if (verdict !== undefined) return verdict;
  throw new WhetstoneError("INVALID_DATA", `${quoted([text])} is no label.`, {
    place: { ...place, field },
    hint: "Write pass or fail, true or false, yes or no, or 1 or 0.",
  });
}

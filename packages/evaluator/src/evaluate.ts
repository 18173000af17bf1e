import { type Outcomes, type Prompt, type PromptFailure, WhetstoneError } from "@x/core";
import type { Interval } from "@x/stats";
import type { Row } from "./row.js";
import type { RowResult } from "./row-result.js";
import { createPasses, type RunOptions } from "./run-rows.js";
import { exactMatch } from "./scorers/exact.js";
import { asSet } from "./scorers/scorer-set.js";
import { type Confusion, confusionOf } from "./summary/confusion.js";
import { doubtAbout } from "./summary/doubt.js";
import type { LabelScores } from "./summary/label-scores.js";
import { labelScoresOf } from "./summary/label-scores.js";
import type { NamedScore, Naming } from "./summary/named-scores.js";
import { namingOf, scoresOf } from "./summary/named-scores.js";
import { outcomesOf } from "./summary/outcomes.js";
import { type PerRow, perRowOf } from "./summary/per-row.js";
import { type Breakdown, requireColumn, type ScoreSlice, scoresBy } from "./summary/slices.js";
import { isScored } from "./summary/units.js";

export interface Evaluation extends Naming {
  readonly rows: number;
  /** Rows on which the provider, the scorer or the task failed. They count in no score. */
  readonly errors: number;
  readonly outcomes: Outcomes;
  /** Why the score may say nothing about the prompt. No gate passes then. */
  readonly doubt?: string;
  /** Rows with a full score. The others that are no errors failed. */
  readonly passed: number;
  /** The mean score, from 0 to 1. */
  readonly score: number;
  /** Its 95% interval. A group, or a row with its copies, is one piece of evidence. */
  readonly interval: Interval;
  /** Every score by its name, the deciding one among them. */
  readonly scores: Readonly<Record<string, NamedScore>>;
  /** Present when the answers are labels. */
  readonly labels?: LabelScores;
  /** Where rows were repeated: how often, and how many rows got a full score only some of the times. */
  readonly repeats?: { readonly times: number; readonly unsteady: number };
  readonly perRow: PerRow;
  readonly by?: Breakdown<ScoreSlice>;
  /** Present when the answers are labels. */
  readonly confusion?: Confusion;
  readonly results: readonly RowResult[];
}

export interface EvaluateOptions extends RunOptions {
  readonly rows: readonly Row[];
  /** A column to give the score for each value of. */
  readonly by?: string;
}

/** When this many rows from the top all fail, the rest are not worth paying for. */
const firstRows = 32;

/** Runs a prompt on every row and scores the answers. */
export async function evaluate(prompt: Prompt, options: EvaluateOptions): Promise<Evaluation> {
  if (options.by !== undefined) requireColumn(options.rows, options.by);
  return summarize(await answerRows(prompt, options), options);
}

/** The first half of `evaluate`. */
export async function answerRows(prompt: Prompt, { rows, ...options }: EvaluateOptions): Promise<RowResult[]> {
  const { run, retryLost } = createPasses(prompt, options);
  const firstCount = Math.max(firstRows, options.concurrency ?? 0);
  const first = await run(rows.slice(0, firstCount));
  requireScores(first);
  return retryLost(first.concat(await run(rows.slice(firstCount))));
}

/** The second half. */
export function summarize(
  results: readonly RowResult[],
  { by, scorer = exactMatch() }: Pick<EvaluateOptions, "by" | "scorer">,
): Evaluation {
  const scored = results.filter(isScored);
  const naming = namingOf(asSet(scorer));
  const scores = scoresOf(scored, naming);
  const { score, interval } = scores[naming.primary] as NamedScore;
  const times = results[0]?.repeats?.length;
  return {
    rows: results.length,
    errors: results.length - scored.length,
    outcomes: outcomesOf(results),
    doubt: doubtAbout(results),
    passed: scored.filter((result) => result.score === 1).length,
    ...{ score, interval, ...naming, scores },
    labels: labelScoresOf(scored),
    repeats: times
      ? { times, unsteady: scored.filter(({ passRate = 0 }) => passRate > 0 && passRate < 1).length }
      : undefined,
    perRow: perRowOf(scored),
    by:
      by === undefined
        ? undefined
        : scoresBy(
            results,
            requireColumn(
              results.map(({ row }) => row),
              by,
            ),
          ),
    confusion: confusionOf(scored),
    results,
  };
}

/** Throws where every row has an error, or a failure by one of the `hopeless` causes. */
export function requireScores(results: readonly RowResult[], hopeless: readonly PromptFailure[] = ["rejected"]): void {
  const [first] = results;
  if (!first) throw new WhetstoneError("TOO_FEW_ROWS", "There are no rows to evaluate.");
  if (!results.every(({ error, failure }) => error || (failure && hopeless.includes(failure.cause)))) return;
  const problem = `All ${results.length} rows that were tried failed, this one first: ${(first.error ?? first.failure)?.message}`;
  throw new WhetstoneError("TOO_MANY_ERRORS", problem, { place: first.row.place });
}

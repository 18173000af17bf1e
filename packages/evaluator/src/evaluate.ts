import { type Outcomes, type Prompt, type PromptFailure, WhetstoneError } from "@x/core";
import type { Interval } from "@x/stats";
import type { Row } from "./row.js";
import type { RowResult } from "./row-result.js";
import { createPasses, type RunOptions } from "./run-rows.js";
import { type Confusion, confusionOf } from "./summary/confusion.js";
import { doubtAbout } from "./summary/doubt.js";
import { outcomesOf } from "./summary/outcomes.js";
import { type PerRow, perRowOf } from "./summary/per-row.js";
import { type Breakdown, requireColumn, type ScoreSlice, scoresBy } from "./summary/slices.js";
import { isScored, scoreOf } from "./summary/units.js";

export interface Evaluation {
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
export async function evaluate(prompt: Prompt, { rows, by, ...options }: EvaluateOptions): Promise<Evaluation> {
  const column = by === undefined ? undefined : requireColumn(rows, by);
  const { run, retryLost } = createPasses(prompt, options);
  const firstCount = Math.max(firstRows, options.concurrency ?? 0);
  const first = await run(rows.slice(0, firstCount));
  requireScores(first);
  const results = await retryLost(first.concat(await run(rows.slice(firstCount))));
  const scored = results.filter(isScored);
  return {
    rows: rows.length,
    errors: rows.length - scored.length,
    outcomes: outcomesOf(results),
    doubt: doubtAbout(results),
    passed: scored.filter(({ score }) => score === 1).length,
    ...scoreOf(scored),
    perRow: perRowOf(scored),
    by: column === undefined ? undefined : scoresBy(results, column),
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

import { type Prompt, WhetstoneError } from "@x/core";
import { type Interval, meanInterval } from "@x/stats";
import type { Row } from "./row.js";
import { createRowRunner, type RowResult, type RunOptions } from "./run-rows.js";

export interface Evaluation {
  readonly rows: number;
  /** Rows whose call or scorer failed. They count in no score. */
  readonly errors: number;
  /** The mean score, from 0 to 1. */
  readonly score: number;
  /** Its 95% interval. */
  readonly interval: Interval;
  readonly results: readonly RowResult[];
}

export interface EvaluateOptions extends RunOptions {
  readonly rows: readonly Row[];
}

/** When this many rows from the top all fail, the rest are not worth paying for. */
const trialRows = 32;

/** Runs a prompt on every row and scores the answers. */
export async function evaluate(prompt: Prompt, { rows, ...options }: EvaluateOptions): Promise<Evaluation> {
  const run = createRowRunner(prompt, options);
  const trial = Math.max(trialRows, options.concurrency ?? 0);
  const first = await run(rows.slice(0, trial));
  requireScores(first);
  const results = first.concat(await run(rows.slice(trial)));
  const scores = scoresOf(results);
  return {
    rows: rows.length,
    errors: rows.length - scores.length,
    score: mean(scores),
    interval: meanInterval(scores),
    results,
  };
}

/** The mean score of the results that have one. */
export function meanScore(results: readonly RowResult[]): number | undefined {
  const scores = scoresOf(results);
  return scores.length > 0 ? mean(scores) : undefined;
}

/** Throws unless at least one row was scored. */
export function requireScores(results: readonly RowResult[]): void {
  const [first] = results;
  if (!first) throw new WhetstoneError("TOO_FEW_ROWS", "There are no rows to evaluate.");
  if (results.some((result) => !result.error)) return;
  const problem = `All ${results.length} rows that were tried failed, this one first: ${first.error?.message}`;
  throw new WhetstoneError("TOO_MANY_ERRORS", problem, { place: first.row.place });
}

function scoresOf(results: readonly RowResult[]): number[] {
  return results.flatMap((result) => result.score ?? []);
}

function mean(scores: readonly number[]): number {
  return scores.reduce((sum, score) => sum + score, 0) / scores.length;
}

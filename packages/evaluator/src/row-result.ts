import type { ErrorCode, PromptFailure } from "@x/core";
import type { Spending } from "@x/runner";
import type { Row } from "./row.js";
import type { Score } from "./scorers/scorer.js";
import type { PromptStep, TraceStep } from "./task/task.js";

/**
 * A row ends in one of three ways. It is answered, and has a score. It fails by the prompt, and has a `failure` and
 * the score 0. Or the provider, the scorer or the task fails on it, and it has an `error` and no score.
 * Usage, cost and latency are sums over the calls that made its output; a judge's are not among them.
 */
export interface RowResult extends Partial<Score>, Spending {
  readonly row: Row;
  readonly output?: string;
  /** The tools that the task or the model called. */
  readonly trace?: readonly TraceStep[];
  /** The model calls of a task, each with the prompt that it ran. */
  readonly steps?: readonly PromptStep[];
  /** The log-probability of each label, where the answer was held to labels and the model gave them. */
  readonly labelScores?: Readonly<Record<string, number>>;
  /** What the task retrieved. */
  readonly context?: readonly string[];
  /** What counts as the answer among labels. Absent, that is the row's own if the score is full, and else the output. */
  readonly answer?: string;
  /** Each answer, where the row was repeated. The scores and the spending are then means, and the rest is of the worst. */
  readonly repeats?: readonly RowResult[];
  /** The share of the `repeats` with a full score. */
  readonly passRate?: number;
  readonly failure?: { readonly cause: PromptFailure; readonly message: string };
  readonly error?: { readonly code: ErrorCode; readonly message: string };
  /** The scorer would not give a full score to the row's own expected answer. */
  readonly unwinnable?: boolean;
}

/** Every answer, with a repeated row's one by one. */
export const answersOf = (results: readonly RowResult[]): RowResult[] =>
  results.flatMap((result) => result.repeats ?? result);

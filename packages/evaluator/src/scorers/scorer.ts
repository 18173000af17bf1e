import type { Model, ToolCall, Variables } from "@x/core";

export interface ScorerInput {
  readonly output: string;
  /** The row's answer; empty where it has none. */
  readonly expected: string;
  readonly input: Variables;
  /** Every column of the row. */
  readonly columns: Variables;
  readonly toolCalls?: readonly ToolCall[];
  readonly latencyMs?: number;
  /** In US dollars, where known. */
  readonly cost?: number;
  /** The run's judging model, cached and drawing on its budget. */
  readonly judge?: Model;
  readonly signal?: AbortSignal;
}

export interface Score {
  /** From 0 to 1. */
  readonly score: number;
  /** Why, in words. Optimisers read it. */
  readonly reason?: string;
}

/** Any function from an answer to a score. One that throws makes the row an error, never a zero. */
export interface Scorer {
  (input: ScorerInput): Score | Promise<Score>;
  /** Names the scorer and its settings. Absent, the function's source text stands in. */
  readonly id?: string;
  /** Every row must have an answer. */
  readonly needsExpected?: boolean;
  /** The most calls that it makes of `judge` for one row. Default: 0. */
  readonly calls?: number;
}

/** A scorer that compares the output with the row's answer. */
export function comparing(id: string, score: (input: ScorerInput) => Score | Promise<Score>): Scorer {
  return Object.assign((input: ScorerInput) => score(input), { id, needsExpected: true });
}

import { hashOf, type Model, type ToolCall, type Variables, WhetstoneError } from "@x/core";
import type { TraceStep } from "../task/task.js";

/** A call of a tool by the model, or a step of a task's trace. */
export interface ScoredCall extends ToolCall {
  readonly result?: unknown;
  /** Why the tool was called. */
  readonly reasoning?: string;
  readonly error?: string;
  /** Calls that one reply made share this number, and have no order. Absent, the call is a turn of its own. */
  readonly turn?: number;
}

export interface ScorerInput {
  readonly output: string;
  /** The output as data, where a task returned that too. */
  readonly value?: unknown;
  /** The row's answer; empty where it has none. */
  readonly expected: string;
  readonly input: Variables;
  /** Every column of the row. */
  readonly columns: Variables;
  readonly toolCalls?: readonly ScoredCall[];
  /** The same steps as a task gives them, with the name under `tool`. */
  readonly trace?: readonly TraceStep[];
  /** What was retrieved, in order: the task's `context`, else the row's column of that name, else the results of tools. */
  readonly context?: readonly string[];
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
  /** Further scores. A run reports `total` of the scorer `fields` as `fields.total`. A row may lack some. */
  readonly scores?: Readonly<Record<string, number>>;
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
  /** Further columns that it reads answers from. The data must have them, and no prompt may show them. */
  readonly answerColumns?: readonly string[];
  /** A reply that a perfect model would give for this answer. Absent or `undefined` where that cannot be told. */
  ideal?(expected: string): Reply | undefined;
  /** It reads `context`, so the rows or the task must have some. */
  readonly needsContext?: boolean;
  /** The names of the further scores that a row has whatever its output. It throws for a row that cannot be scored. */
  names?(row: Pick<ScorerInput, "expected" | "columns">): readonly string[];
  /** The part of a reply that it takes for the answer, where that is not the whole output. */
  answerIn?(reply: Reply): string | undefined;
}

export type Reply = Pick<ScorerInput, "output" | "toolCalls">;

type Scoring = (input: ScorerInput) => Score | Promise<Score>;
export type Traits = Pick<
  Scorer,
  "needsExpected" | "calls" | "answerColumns" | "ideal" | "needsContext" | "names" | "answerIn"
>;

export function scorerOf(id: string, traits: Traits, score: Scoring): Scorer {
  return Object.assign((input: ScorerInput) => score(input), { id, needsExpected: false, calls: 0 }, traits);
}

export function idOf(scorer: Scorer): string {
  return scorer.id ?? `function:${hashOf(String(scorer))}`;
}

/** What a scorer needs that calls each of `parts` once. */
export function traitsOf(parts: readonly Scorer[]): Traits {
  return {
    needsExpected: parts.some((part) => part.needsExpected),
    needsContext: parts.some((part) => part.needsContext),
    calls: parts.reduce((sum, part) => sum + (part.calls ?? 0), 0),
    answerColumns: parts.flatMap((part) => part.answerColumns ?? []),
  };
}

/** A text for a reason, short enough that an optimiser can read many of them. */
export function shown(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
}

/** The scorer's result, unless that is no score from 0 to 1. */
export function checked(result: Score, scorer: Scorer): Score {
  const isShare = (value: unknown) => typeof value === "number" && value >= 0 && value <= 1;
  if (isShare(result?.score) && (!result.scores || Object.values(result.scores).every(isShare))) return result;
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    `The scorer ${scorer.id ? `${scorer.id} ` : ""}returned ${JSON.stringify(result)}.`,
    {
      hint: "It must return { score } with a number from 0 to 1, and the same holds for each of its scores.",
    },
  );
}

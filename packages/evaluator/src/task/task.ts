import type { Model, ModelRequest, Prompt, Variables } from "@x/core";

/** One call of a tool on the way to an answer. */
export interface TraceStep {
  readonly tool: string;
  readonly arguments?: unknown;
  readonly result?: unknown;
  /** Why the tool was called. */
  readonly reasoning?: string;
  readonly error?: string;
  /** Calls that one reply made share this number. Absent, the call is a turn of its own. */
  readonly turn?: number;
}

/** All that a task sees of a row. The answer is not in it. */
export interface TaskInput {
  /** The candidate under test. */
  readonly prompt: Prompt;
  readonly input: Variables;
  /** The run's model, cached and drawing on its budget. */
  readonly model: Model;
  /** The candidate's request for this row. `variables` add to the row's, or replace them. */
  readonly render: (variables?: Variables) => Promise<ModelRequest>;
  readonly signal?: AbortSignal;
}

/** Without a `trace`, the tool calls that `model` made stand in for it. */
export type TaskOutput =
  | string
  | {
      readonly output: string;
      readonly trace?: readonly TraceStep[];
      /** The output as data, for scorers that take it so. */
      readonly value?: unknown;
      /** What was retrieved: a text, or a list of texts or of objects with a `text`. */
      readonly context?: unknown;
    };

/** A pipeline that answers a row in place of a single model call. One that throws makes the row an error. */
export interface Task {
  (input: TaskInput): TaskOutput | Promise<TaskOutput>;
  /** Names the task and its settings. Absent, the function's source text stands in. */
  readonly id?: string;
  /** The most calls that it makes of `model` for one row. Default: 1. */
  readonly calls?: number;
  /** The columns that make its `input`, where it fills some of the prompt's variables itself. Default: those variables. */
  readonly inputs?: readonly string[];
}

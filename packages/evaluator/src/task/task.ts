import type { Model, ModelRequest, Prompt, Variables } from "@x/core";
import type { Addition, Reply } from "@x/runner";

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

/** One call of a model by a task. */
export interface PromptStep {
  /** The name of the prompt that it ran, and the values that it gave. A call with a request of the task's own has neither. */
  readonly prompt?: string;
  readonly variables?: Variables;
  readonly output: string;
}

/** All that a task sees of a row. The answer is not in it. */
export interface TaskInput {
  /** The candidate under test, or the first of several. */
  readonly prompt: Prompt;
  readonly input: Variables;
  /** The run's model, cached and drawing on its budget. */
  readonly model: Model;
  /** Another model of the run's provider, on the same terms. */
  readonly modelNamed: (name: string) => Promise<Model>;
  /** The request of the candidate, or of the prompt of this name. `variables` add to the row's, or replace them. */
  readonly render: {
    (variables?: Variables): Promise<ModelRequest>;
    (name: string, variables?: Variables): Promise<ModelRequest>;
  };
  /** Runs the prompt of this name on `variables` alone, and checks its answer, as `execute` does in production. */
  readonly run: (name: string, variables?: Variables, addition?: Addition) => Promise<Reply>;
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
  /** The most calls that it makes of `model` for one row. Default: one for each prompt. */
  readonly calls?: number;
  /** The columns that make its `input`, where it fills some of the prompt's variables itself. Default: those variables. */
  readonly inputs?: readonly string[];
  /** It runs in another process and declares nothing: it gets every column but the answers, and its calls are measured. */
  readonly isOpaque?: boolean;
}

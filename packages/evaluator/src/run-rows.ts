import {
  createRenderer,
  type DotpromptEngine,
  type ErrorCode,
  forModel,
  isWhetstoneError,
  type Model,
  mapConcurrent,
  messageOf,
  type Prompt,
  type PromptStrategy,
  type Renderer,
  type RetrieverLookup,
  type Variables,
  variablesOf,
  WhetstoneError,
} from "@x/core";
import type { Row } from "./row.js";
import { exactMatch } from "./scorers/exact.js";
import type { Score, Scorer } from "./scorers/scorer.js";
import { isFatal } from "./task/fatal.js";
import { type Answer, answerOf, callsOf, runTask } from "./task/run-task.js";
import type { Spending } from "./task/spending.js";
import type { Task, TraceStep } from "./task/task.js";

/**
 * A row has a score or an error, never both: a failed call is not a wrong answer.
 * Usage, cost and latency are sums over the calls that made its output; a judge's are not among them.
 */
export interface RowResult extends Partial<Score>, Spending {
  readonly row: Row;
  readonly output?: string;
  /** The tools that the task or the model called. */
  readonly trace?: readonly TraceStep[];
  readonly error?: { readonly code: ErrorCode; readonly message: string };
}

export interface RunOptions {
  readonly model: Model;
  /** Answers a row. Default: one call of `model` with the rendered prompt. */
  readonly task?: Task;
  /** Gives the task that answers for a prompt with a `strategy`. */
  readonly strategyTask?: (strategy: PromptStrategy) => Task;
  /** Default: `exactMatch()`. */
  readonly scorer?: Scorer;
  /** The model that scorers consult. Default: `model`. */
  readonly judge?: Model;
  readonly retrievers?: RetrieverLookup;
  /** Renders prompts of the syntax `dotprompt`. */
  readonly dotprompt?: DotpromptEngine;
  /** Default: 8. */
  readonly concurrency?: number;
  readonly signal?: AbortSignal;
}

type Answering = Pick<RunOptions, "task" | "strategyTask">;

/**
 * The most model calls that running and scoring one row takes.
 * @param prompt As its model gets it: see `forModel`.
 */
export function callsPerRow(
  options: Answering & Pick<RunOptions, "scorer">,
  prompt: Pick<Prompt, "strategy"> = {},
): number {
  return callsOf(taskFor(prompt, options)) + (options.scorer?.calls ?? 0);
}

function taskFor({ strategy }: Pick<Prompt, "strategy">, { task, strategyTask }: Answering): Task | undefined {
  if (!strategy) return task;
  if (strategyTask && !task) return strategyTask(strategy);
  throw new WhetstoneError("INVALID_ARGUMENT", `The prompt is run by the strategy "${strategy.name}".`, {
    hint: task ? "A task would run it otherwise: leave one of them out." : "Use the facade, or give a strategyTask.",
  });
}

/** Runs batches of rows through one prompt. */
export type RowRunner = (rows: readonly Row[]) => Promise<RowResult[]>;

/** A server that cannot be reached this many times running is down. */
const unreachableInARow = 3;

/** Prepares a prompt once, for callers that run it on several batches. */
export function createRowRunner(given: Prompt, options: RunOptions): RowRunner {
  const prompt = forModel(given, options.model.id);
  const task = taskFor(prompt, options);
  const { model, judge = model, scorer = exactMatch(), retrievers, concurrency = 8, signal } = options;
  let renderer: Promise<Renderer> | undefined;
  let unreachable = 0;

  function failure(row: Row, thrown: unknown, code: ErrorCode): RowResult["error"] {
    signal?.throwIfAborted();
    if (isWhetstoneError(thrown, "INVALID_DATA", "INVALID_ARGUMENT")) {
      throw new WhetstoneError(thrown.code, thrown.problem, {
        place: { ...row.place, ...thrown.place },
        hint: thrown.hint,
      });
    }
    if (isFatal(thrown)) throw thrown;
    if (isWhetstoneError(thrown, "MODEL_UNREACHABLE") && ++unreachable >= unreachableInARow) throw thrown;
    return { code: isWhetstoneError(thrown) ? thrown.code : code, message: messageOf(thrown) };
  }

  async function answer({ input }: Row, renderer: Renderer): Promise<Answer> {
    // The column may be there for the other prompt of a comparison, or for the task.
    const own =
      "history" in input && !variablesOf(prompt).includes("history") ? { ...input, history: undefined } : input;
    if (!task) return answerOf(await model.generate(await renderer(own, { signal }), { signal }));
    const render = (variables?: Variables) => renderer({ ...own, ...variables }, { signal });
    return runTask(task, { prompt, input, model, render, signal });
  }

  async function run(row: Row, render: Renderer): Promise<RowResult> {
    signal?.throwIfAborted();
    let answered: Answer;
    try {
      answered = await answer(row, render);
      unreachable = 0;
    } catch (thrown) {
      return { row, error: failure(row, thrown, task ? "TASK_FAILED" : "MODEL_FAILED") };
    }
    const { output, trace, toolCalls, usage, cost, latencyMs } = answered;
    try {
      const { input, columns, expected = "" } = row;
      const { score, reason } = checked(
        await scorer({ output, expected, input, columns, toolCalls, latencyMs, cost, judge, signal }),
      );
      return { row, output, trace, score, reason, usage, cost, latencyMs };
    } catch (thrown) {
      return { row, output, trace, error: failure(row, thrown, "SCORER_FAILED"), usage, cost, latencyMs };
    }
  }

  return async (rows) => {
    renderer ??= createRenderer(
      { ...prompt, strategy: undefined },
      { retrievers, dotprompt: options.dotprompt, signal },
    );
    const render = await renderer;
    return mapConcurrent(rows, concurrency, (row) => run(row, render));
  };
}

function checked(result: Score): Score {
  if (typeof result?.score === "number" && result.score >= 0 && result.score <= 1) return result;
  throw new WhetstoneError("INVALID_ARGUMENT", `The scorer returned ${JSON.stringify(result)}.`, {
    hint: "It must return { score } with a number from 0 to 1.",
  });
}

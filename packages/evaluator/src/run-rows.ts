import {
  type DotpromptEngine,
  type ErrorCode,
  isWhetstoneError,
  type Model,
  mapConcurrent,
  messageOf,
  type Prompt,
  type RetrieverLookup,
  type Variables,
  variablesOf,
  WhetstoneError,
} from "@x/core";
import { callsToRun, createRunner, outputOf } from "@x/runner";
import type { Row } from "./row.js";
import type { RowResult } from "./row-result.js";
import { exactMatch } from "./scorers/exact.js";
import type { Score, Scorer, ScorerInput } from "./scorers/scorer.js";
import { causeOf, problemOf } from "./summary/outcomes.js";
import { isFatal } from "./task/fatal.js";
import { type Answer, answerOf, callsOf, runTask } from "./task/run-task.js";
import type { Task } from "./task/task.js";

export interface RunOptions {
  readonly model: Model;
  /** Answers a row. Default: one call of `model` with the rendered prompt. */
  readonly task?: Task;
  /** Default: `exactMatch()`. */
  readonly scorer?: Scorer;
  /** The model that scorers consult. Default: `model`. */
  readonly judge?: Model;
  readonly retrievers?: RetrieverLookup;
  /** Renders prompts of the syntax `dotprompt`. */
  readonly dotprompt?: DotpromptEngine;
  /** Default: 8. */
  readonly concurrency?: number;
  /** Whether the rows that the provider failed on are tried once more, after the others. Default: true. */
  readonly retryLost?: boolean;
  readonly signal?: AbortSignal;
}

/**
 * The most model calls that running and scoring one row takes.
 * @param prompt As its model gets it: see `forModel`.
 */
export function callsPerRow(
  options: Pick<RunOptions, "task" | "scorer">,
  prompt: Pick<Prompt, "strategy"> = {},
): number {
  const task = taskFor(prompt, options);
  return (task ? callsOf(task) : callsToRun(prompt)) + (options.scorer?.calls ?? 0);
}

function taskFor({ strategy }: Pick<Prompt, "strategy">, { task }: Pick<RunOptions, "task">): Task | undefined {
  if (!strategy || !task) return task;
  throw new WhetstoneError("INVALID_ARGUMENT", `The prompt is run by the strategy "${strategy.name}".`, {
    hint: "A task would run it otherwise: leave one of them out.",
  });
}

/** Runs batches of rows through one prompt. */
export type RowRunner = (rows: readonly Row[]) => Promise<RowResult[]>;

/** Prepares a prompt once, for callers that run it on several batches. */
export function createRowRunner(prompt: Prompt, options: RunOptions): RowRunner {
  const { run, retryLost } = createPasses(prompt, options);
  return async (rows) => retryLost(await run(rows));
}

/** A server that cannot be reached this many times running is down. */
const unreachableInARow = 3;

/** The two passes over a batch: `run` tries each row, and `retryLost` those again that the provider failed on. */
export function createPasses(given: Prompt, options: RunOptions) {
  const runner = createRunner(given, options.model.id, options);
  const { prompt } = runner;
  const task = taskFor(prompt, options);
  const { model, judge = model, scorer = exactMatch(), concurrency = 8, signal } = options;
  let unreachable = 0;
  const lost = new WeakSet<Row>();

  /** Throws where no other row would fare better. */
  function errorOf(row: Row, thrown: unknown, code: ErrorCode): RowResult["error"] {
    signal?.throwIfAborted();
    if (isWhetstoneError(thrown, "INVALID_DATA", "INVALID_ARGUMENT")) {
      throw new WhetstoneError(thrown.code, thrown.problem, {
        place: { ...row.place, ...thrown.place },
        hint: thrown.hint,
      });
    }
    if (isFatal(thrown)) throw thrown;
    if (isWhetstoneError(thrown, "MODEL_UNREACHABLE") && ++unreachable >= unreachableInARow) throw thrown;
    // A judge's request that is too long or filtered says nothing of the prompt under test.
    if (!isWhetstoneError(thrown) || thrown.promptFailure) return { code, message: messageOf(thrown) };
    lost.add(row);
    return { code: thrown.code, message: thrown.message };
  }

  async function answer({ input }: Row): Promise<Answer> {
    // The column may be there for the other prompt of a comparison, or for the task.
    const own =
      "history" in input && !variablesOf(prompt).includes("history") ? { ...input, history: undefined } : input;
    const render = (variables?: Variables) => runner.render({ ...own, ...variables }, { signal });
    if (!task) return answerOf(await runner.respond(await render(), { model, signal }));
    return runTask(task, { prompt, input, model, render, signal });
  }

  async function runRow(row: Row): Promise<RowResult> {
    signal?.throwIfAborted();
    let answered: Answer | undefined;
    try {
      answered = await answer(row);
      unreachable = 0;
      if (answered.failure) throw answered.failure;
      // What a task returns need not be the model's reply.
      if (!task) await outputOf(prompt, { text: answered.output, toolCalls: answered.toolCalls });
    } catch (thrown) {
      if (!isWhetstoneError(thrown) || !thrown.promptFailure) {
        return { row, error: errorOf(row, thrown, task ? "TASK_FAILED" : "MODEL_FAILED") };
      }
      const { promptFailure: cause, message } = thrown;
      const { output, trace, usage, cost, latencyMs } = answered ?? {};
      // Optimisers show the reason to a model, which has no need of a server's address or words.
      const reason = cause === "invalid-output" ? message : problemOf(cause);
      return { row, output, trace, score: 0, reason, failure: { cause, message }, usage, cost, latencyMs };
    }
    const { output, trace, toolCalls, usage, cost, latencyMs } = answered;
    try {
      const { input, columns, expected = "" } = row;
      const scoring = { output, expected, input, columns, toolCalls, latencyMs, cost, judge, signal };
      const { score, reason } = checked(await scorer(scoring));
      const result = { row, output, trace, score, reason, usage, cost, latencyMs };
      return score < 1 && (await isUnwinnable(scorer, scoring)) ? { ...result, unwinnable: true } : result;
    } catch (thrown) {
      return { row, output, trace, error: errorOf(row, thrown, "SCORER_FAILED"), usage, cost, latencyMs };
    }
  }

  async function run(rows: readonly Row[]): Promise<RowResult[]> {
    await runner.load();
    return mapConcurrent(rows, concurrency, (row) => runRow(row));
  }

  async function retryLost(results: RowResult[]): Promise<RowResult[]> {
    if (options.retryLost === false) return results;
    const places = [...results.entries()].filter(([, each]) => causeOf(each) === "provider" && lost.has(each.row));
    await mapConcurrent(places, concurrency, async ([at, { row }]) => {
      try {
        results[at] = (await run([row]))[0] as RowResult;
      } catch (error) {
        // The results so far are worth more than one further try.
        if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) throw error;
      }
    });
    return results;
  }

  return { run, retryLost };
}

async function isUnwinnable(scorer: Scorer, scoring: ScorerInput): Promise<boolean> {
  const ideal = scoring.expected === "" ? undefined : scorer.ideal?.(scoring.expected);
  if (!ideal) return false;
  // The slack is for rounding in a blend of scores.
  return (await scorer({ ...scoring, toolCalls: undefined, ...ideal })).score < 1 - 1e-9;
}

function checked(result: Score): Score {
  if (typeof result?.score === "number" && result.score >= 0 && result.score <= 1) return result;
  throw new WhetstoneError("INVALID_ARGUMENT", `The scorer returned ${JSON.stringify(result)}.`, {
    hint: "It must return { score } with a number from 0 to 1.",
  });
}

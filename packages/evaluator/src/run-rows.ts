import {
  type DotpromptEngine,
  type ErrorCode,
  isWhetstoneError,
  type Model,
  mapConcurrent,
  messageOf,
  type Prompt,
  type RetrieverLookup,
  variablesOf,
  WhetstoneError,
} from "@x/core";
import type { Runner } from "@x/runner";
import { callsToRun, createRunner, outputOf } from "@x/runner";
import { runAgent } from "./agent/run-agent.js";
import { withGrounding } from "./grounded.js";
import { averaged, modelsFor } from "./repeats.js";
import type { Row } from "./row.js";
import type { RowResult } from "./row-result.js";
import { failedAnswer, scoreAnswer, unscored } from "./score-answer.js";
import { exactMatch } from "./scorers/exact.js";
import type { Scorer } from "./scorers/scorer.js";
import { asSet } from "./scorers/scorer-set.js";
import { causeOf } from "./summary/outcomes.js";
import { isFatal } from "./task/fatal.js";
import type { ProgramOptions } from "./task/program.js";
import { runnersByName } from "./task/program.js";
import { type Answer, answerOf, callsOf, runTask } from "./task/run-task.js";
import type { Task } from "./task/task.js";

export interface RunOptions extends ProgramOptions {
  readonly model: Model;
  /** Answers a row. Default: one call of `model` with the rendered prompt. */
  readonly task?: Task;
  /** One scorer, or several from `scorerSet`. Default: `exactMatch()`. */
  readonly scorer?: Scorer;
  /** The model that scorers consult. Default: `model`. */
  readonly judge?: Model;
  readonly retrievers?: RetrieverLookup;
  /** Renders prompts of the syntax `dotprompt`. */
  readonly dotprompt?: DotpromptEngine;
  /** How often each row is answered. Its scores are averaged. Default: 1. */
  readonly repeat?: number;
  /** The most replies with calls of tools on a row that has `tool_results`. Default: 5. Budgets are planned for them only if it is set. */
  readonly maxSteps?: number;
  /** Gives the answers that were recorded for a row, in place of running the prompt. */
  readonly replay?: (row: Row, repeat: number) => Answer;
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
  options: Pick<RunOptions, "task" | "scorer" | "repeat" | "maxSteps" | "beside">,
  prompt: Pick<Prompt, "strategy" | "tools" | "outputSchema"> = {},
): number {
  const task = taskFor(prompt, options);
  const once = (task ? callsOf(task, options) : callsToRun(prompt, options.maxSteps)) + (options.scorer?.calls ?? 0);
  return once * (options.repeat ?? 1);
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
  const { judge = options.model, concurrency = 8, signal, replay } = options;
  const scorer = asSet(options.scorer ?? exactMatch());
  const models = modelsFor(options.model, options.repeat);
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

  const runnerNamed = runnersByName(runner, options);

  async function answer(row: Row, model: Model, repeat: number): Promise<Answer> {
    const { input, columns } = row;
    // The column may be there for the other prompt of a comparison, or for the task.
    const valuesFor = ({ prompt }: Runner) =>
      "history" in input && !variablesOf(prompt).includes("history") ? { ...input, history: undefined } : input;
    if (task) {
      const { name, beside } = options;
      const modelNamed = async (wanted: string) =>
        options.modelNamed ? (modelsFor(await options.modelNamed(wanted), options.repeat)[repeat] as Model) : model;
      return runTask(task, { first: runner, name, beside, runnerNamed, valuesFor, input, model, modelNamed, signal });
    }
    const request = await runner.render(valuesFor(runner), { signal });
    const answered = prompt.tools
      ? await runAgent(runner, request, { model, signal, columns, maxSteps: options.maxSteps })
      : answerOf(await runner.respond(request, { model, signal }));
    return withGrounding(prompt, request, answered);
  }

  async function attempt(row: Row, model: Model, repeat: number): Promise<RowResult> {
    signal?.throwIfAborted();
    let answered: Answer | undefined;
    try {
      answered = replay ? replay(row, repeat) : await answer(row, model, repeat);
      unreachable = 0;
      if (answered.failure) throw answered.failure;
      // What a task returns need not be the model's reply, and only the last reply of an agent is its answer.
      if (!task)
        await outputOf(prompt, { text: answered.output, toolCalls: answered.isFinal ? undefined : answered.toolCalls });
    } catch (thrown) {
      if (!isWhetstoneError(thrown) || !thrown.promptFailure) {
        return { row, error: errorOf(row, thrown, task ? "TASK_FAILED" : "MODEL_FAILED") };
      }
      return failedAnswer(row, answered, { cause: thrown.promptFailure, message: thrown.message }, scorer);
    }
    try {
      return await scoreAnswer(row, answered, { scorer, judge, signal });
    } catch (thrown) {
      return { ...unscored(row, answered), error: errorOf(row, thrown, "SCORER_FAILED") };
    }
  }

  async function runRow(row: Row): Promise<RowResult> {
    const repeats: RowResult[] = [];
    for (const [repeat, model] of models.entries()) repeats.push(await attempt(row, model, repeat));
    return repeats.length > 1 ? averaged(repeats) : (repeats[0] as RowResult);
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

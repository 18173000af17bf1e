import { failureIn, isWhetstoneError, type Model, type ModelResponse, WhetstoneError } from "@x/core";
import type { Response } from "@x/runner";
import { type Spending, totalSpending } from "@x/runner";
import { chunksOf } from "../context.js";
import type { ScoredCall } from "../scorers/scorer.js";
import { isFatal } from "./fatal.js";
import type { ProgramOptions } from "./program.js";
import type { PromptStep, Task, TaskOutput, TraceStep } from "./task.js";
import type { TaskSetup } from "./trace-task.js";
import { traceTask } from "./trace-task.js";

/** What came of one row, before it is scored. */
export interface Answer extends Spending {
  readonly output: string;
  /** It was asked to cite. It is then compared with the right answer without the citations of either. */
  readonly cites?: boolean;
  readonly value?: unknown;
  readonly labelScores?: ModelResponse["labelScores"];
  readonly context?: readonly string[];
  readonly steps?: readonly PromptStep[];
  readonly toolCalls?: readonly ScoredCall[];
  /** All of `toolCalls` were answered, and the output is the reply that came after them. */
  readonly isFinal?: boolean;
  /** Why the output is no answer. */
  readonly failure?: WhetstoneError;
}

export function answerOf(response: Response): Answer {
  const { text, usage, cost, latencyMs, rounds = [], toolCalls: last } = response;
  const replies = last?.length ? [...rounds, { text: "", calls: last }] : rounds;
  const toolCalls = replies.flatMap(({ text: said, calls }, turn) =>
    calls.map((call) => ({ ...call, turn, ...(said && { reasoning: said }) })),
  );
  return {
    output: text,
    toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
    usage,
    cost,
    latencyMs,
    labelScores: response.labelScores,
    failure: failureIn(response),
  };
}

/** The most model calls that a row takes before it is scored. */
export function callsOf(task: Task, { beside = {} }: ProgramOptions = {}): number {
  const calls = task.calls ?? 1 + Object.keys(beside).length;
  if (Number.isInteger(calls) && calls >= 0) return calls;
  throw new WhetstoneError("INVALID_ARGUMENT", `The task's "calls" is ${JSON.stringify(calls)}.`, {
    hint: "Set it to the most model calls that one row takes, as a whole number.",
  });
}

/** A task that declares nothing and makes more calls than this on a row is taken to be in a loop. */
const mostOpaqueCalls = 100;

/** Runs a task on one row, holds it to the calls that it declared, and adds up what they took. */
export async function runTask(task: Task, given: TaskSetup): Promise<Answer> {
  const most = task.isOpaque ? mostOpaqueCalls : callsOf(task, given);
  const calls: Promise<ModelResponse>[] = [];
  let excess: Error | undefined;
  const counted = (model: Model): Model => ({
    id: model.id,
    endpoint: model.endpoint,
    price: model.price,
    async generate(request, options) {
      if (calls.length >= most) {
        excess ??= task.isOpaque ? new Error(`The task made over ${most} calls on one row.`) : tooManyCalls(most);
        throw excess;
      }
      const call = model.generate(request, { signal: options?.signal ?? given.signal });
      calls.push(call);
      return call;
    },
  });
  const { taskInput, steps, requests } = traceTask(given, counted);

  const started = performance.now();
  const [returned] = await Promise.allSettled([(async () => task(taskInput))()]);
  const asked = await Promise.allSettled(requests);
  const settled = await Promise.allSettled(calls);
  // A task may catch these and answer anyway, and that answer would then be scored as the prompt's.
  if (excess) throw excess;
  for (const call of [...settled, ...asked]) if (call.status === "rejected" && isFatal(call.reason)) throw call.reason;

  // A failed call decides the row's outcome unless the task recovers with a further call.
  const responses = settled.flatMap((call) => (call.status === "fulfilled" ? [call.value] : []));
  const last = settled.at(-1);
  if (last?.status === "rejected") throw last.reason;
  const failure = last && failureIn(last.value);
  if (failure) return { ...answerOf(last.value), steps, ...totalSpending(responses) };
  // Another process can only retell such a fault, as when an answer did not fit its schema.
  const refused = asked.at(-1);
  if (returned.status === "rejected" && refused?.status === "rejected") {
    if (!isWhetstoneError(refused.reason) || !refused.reason.promptFailure) throw refused.reason;
    return { output: responses.at(-1)?.text ?? "", steps, failure: refused.reason, ...totalSpending(responses) };
  }
  if (returned.status === "rejected") throw returned.reason;

  const made = responses.flatMap(({ toolCalls = [] }, turn) => toolCalls.map((call) => ({ ...call, turn })));
  const { output, trace = traceOf(made), context, value } = checkedOutput(returned.value);
  // A step that stands where the model called the same tool is that call.
  const toolCalls = callsIn(trace)?.map((step, at) => ({
    ...(made[at]?.name === step.name && { turn: made[at].turn }),
    ...step,
  }));
  return {
    output,
    value,
    steps,
    toolCalls,
    context: context === undefined ? undefined : chunksOf(context),
    ...(most === 0 ? { latencyMs: performance.now() - started } : totalSpending(responses)),
  };
}

export function callsIn(trace?: readonly TraceStep[]): ScoredCall[] | undefined {
  return trace?.map(({ tool, ...step }, at) => ({ arguments: undefined, ...step, id: `step-${at + 1}`, name: tool }));
}

/** A step has a `turn` only where it shares one. */
export function traceOf(calls: readonly ScoredCall[] = []): TraceStep[] | undefined {
  const steps = calls.map(({ id: _, signature: __, name, turn, ...step }, at) => {
    const isShared = turn !== undefined && (calls[at - 1]?.turn === turn || calls[at + 1]?.turn === turn);
    return { tool: name, ...step, ...(isShared && { turn }) };
  });
  return steps.length > 0 ? steps : undefined;
}

function checkedOutput(returned: TaskOutput): Exclude<TaskOutput, string> {
  if (typeof returned === "string") return { output: returned };
  const trace = returned?.trace === undefined ? [] : returned.trace;
  const traced = Array.isArray(trace) && trace.every((step) => typeof step?.tool === "string");
  if (typeof returned?.output === "string" && traced) return returned;
  const problem = traced ? "The task returned no text." : "The task's trace is not a list of steps.";
  throw new WhetstoneError("INVALID_ARGUMENT", problem, {
    hint: 'It must return a string, or { output: "…", trace: [{ tool: "name" }] }.',
  });
}

function tooManyCalls(most: number): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", `The task made more model calls than the ${most} that it declares.`, {
    hint: `Budgets rest on that number. Set it to the most that a row takes, as in task.calls = ${most + 1}.`,
  });
}

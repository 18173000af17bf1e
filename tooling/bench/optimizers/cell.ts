import { messageOf } from "@x/core";
import type { Count, Endpoint, Meter, Upstream } from "./endpoint.js";
import { grade } from "./grade.js";
import type { Found, Method } from "./methods/method.js";
import type { Task } from "./task.js";

/** One method on one task with one seed and one budget, which is 0 where the method does not search. */
export interface CellId extends Pick<Method, "side" | "kind"> {
  readonly method: string;
  readonly task: string;
  readonly seed: number;
  readonly budget: number;
}

export interface Outcome {
  /** From 0 to 1 for each holdout row. */
  readonly scores: readonly number[];
  readonly unparsed: number;

  readonly count: Count;
}

export interface ScoredCell extends CellId, Omit<Found, "answer"> {
  readonly rewritten: boolean;
  readonly search: Count;
  readonly holdout: Outcome;
}

export type Cell = ScoredCell | (CellId & { readonly failure: string });

export interface CellOptions {
  readonly endpoint: Endpoint;
  readonly upstream: Upstream;
  readonly task: Task;
  readonly seed: number;
  readonly budget: number;
  readonly concurrency: number;
}

/** A search may finish past its budget, since cutting it off would lose its winner. At this multiple it has failed. */
const mostOvershoot = 2;

export async function runCell(method: Method, options: CellOptions): Promise<Cell> {
  const { endpoint, upstream, seed, budget, concurrency } = options;
  const { holdout, ...task } = options.task;
  const id = { method: method.name, side: method.side, kind: method.kind, task: task.name, seed, budget };
  let meter: Meter | undefined;

  async function counted<T>(work: () => Promise<T>, limit?: number): Promise<[T, Count]> {
    meter = endpoint.meter(upstream, { task, seed, limit, hideCap: method.side === "peer" });
    const result = await work();
    const { fault, ...count } = meter;
    if (fault) throw new Error(fault);
    return [result, count];
  }

  async function test(found: Found): Promise<Outcome> {
    const messages = holdout.map((row) => row.message);
    const [{ replies, unparsed }, count] = await counted(() => found.answer(messages));
    if (replies.length !== holdout.length) throw new Error(`It answered ${replies.length} of ${holdout.length} rows.`);
    const grades = await Promise.all(holdout.map((row, at) => grade(task, replies[at] as string, row.label)));
    return { scores: grades.map(({ score }) => score), unparsed, count };
  }

  try {
    const job = { ...task, url: endpoint.url, models: endpoint.models, budget, seed, concurrency };
    const [found, search] = await counted(() => method.run(job), mostOvershoot * budget);
    const { instruction, examples } = found;
    const rewritten = instruction.trim() !== task.instruction;
    return { ...id, instruction, examples, rewritten, search, holdout: await test(found) };
  } catch (error) {
    return { ...id, failure: meter?.fault ?? messageOf(error) };
  }
}

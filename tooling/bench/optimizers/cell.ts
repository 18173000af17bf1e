import { messageOf } from "@x/core";
import type { Count, Endpoint, Meter, Upstream } from "./endpoint.js";
import { labelIn } from "./grade.js";
import type { Found, Method, Variant } from "./methods/method.js";
import type { Task } from "./task.js";

/** One method on one task with one seed and one budget, which is 0 where the method does not search. */
export interface CellId extends Pick<Method, "side" | "kind"> {
  readonly method: string;
  readonly task: string;
  readonly seed: number;
  readonly budget: number;
}

export interface Outcome {
  /** 1 or 0 for each holdout row. */
  readonly scores: readonly number[];
  readonly unparsed: number;
  /** Replies that name no label. */
  readonly unlabelled: number;
  readonly count: Count;
}

export interface ScoredCell extends CellId, Omit<Found, "answer"> {
  readonly rewritten: boolean;
  readonly search: Count;
  readonly holdout: Outcome;
  /** The holdout again with each half of a winner that has both new instructions and examples. */
  readonly ablation?: Readonly<Record<"instructions" | "examples", Outcome>>;
}

export type Cell = ScoredCell | (CellId & { readonly failure: string });

export interface CellOptions {
  readonly endpoint: Endpoint;
  readonly upstream: Upstream;
  readonly task: Task;
  readonly seed: number;
  readonly budget: number;
  readonly concurrency: number;
  readonly ablate: boolean;
}

/** A search may finish past its budget, since cutting it off would lose its winner. At this multiple it has failed. */
const mostOvershoot = 2;

export async function runCell(method: Method, options: CellOptions): Promise<Cell> {
  const { endpoint, upstream, seed, budget, concurrency, ablate } = options;
  const { holdout, ...task } = options.task;
  const id = { method: method.name, side: method.side, kind: method.kind, task: task.name, seed, budget };
  let meter: Meter | undefined;

  async function counted<T>(work: () => Promise<T>, limit?: number): Promise<[T, Count]> {
    meter = endpoint.meter(upstream, { seed, limit, hideCap: method.side === "peer" });
    const result = await work();
    const { fault, ...count } = meter;
    if (fault) throw new Error(fault);
    return [result, count];
  }

  async function test(found: Found, variant: Variant): Promise<Outcome> {
    const messages = holdout.map((row) => row.message);
    const [{ replies, unparsed }, count] = await counted(() => found.answer(messages, variant));
    if (replies.length !== holdout.length) throw new Error(`It answered ${replies.length} of ${holdout.length} rows.`);
    const named = replies.map((reply) => labelIn(reply, task.labels));
    const scores = holdout.map((row, at) => Number(named[at] === row.label));
    return { scores, unparsed, unlabelled: named.filter((label) => label === undefined).length, count };
  }

  try {
    const job = { ...task, url: endpoint.url, budget, seed, concurrency };
    const [found, search] = await counted(() => method.run(job), mostOvershoot * budget);
    const { instruction, examples } = found;
    const rewritten = instruction.trim() !== task.instruction;
    const cell = { ...id, instruction, examples, rewritten, search, holdout: await test(found, "whole") };
    if (!(ablate && rewritten && examples > 0)) return cell;
    const ablation = { instructions: await test(found, "instructions"), examples: await test(found, "examples") };
    return { ...cell, ablation };
  } catch (error) {
    return { ...id, failure: meter?.fault ?? messageOf(error) };
  }
}

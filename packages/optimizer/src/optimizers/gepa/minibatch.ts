import { shuffled } from "@x/core";
import type { Row, RowResult } from "@x/evaluator";
import type { Search, Subject } from "../../search.js";
import { isMistake } from "../common/probe.js";

export interface Minibatch {
  readonly mistakes: readonly RowResult[];
  /** Rows that the parent got right, to notice a child that breaks them. */
  readonly successes: readonly RowResult[];
}

const minibatchSize = { mistakes: 4, successes: 2, mostRows: 16 };
/** The reflection, and running the child on the minibatch. */
const childCost = 1 + minibatchSize.mistakes + minibatchSize.successes;
export const smallestRound = minibatchSize.mistakes + childCost;
/** A row that two reflections did not mend may be mislabelled, and must not crowd the others out. */
const mostShowings = 2;

/** Draws minibatches that are rich in mistakes, since a row that the prompt gets right teaches nothing. */
export function createMinibatches(search: Search) {
  const order = shuffled(search.train, search.random);
  const showings = new Map<Row, number>();
  /** The rows that were wrong when they were last run, by any prompt. */
  const hard = new Set<Row>();
  let next = 0;

  async function run({ prompt, beside }: Subject, rows: readonly Row[]): Promise<RowResult[]> {
    const results = await search.run(prompt, rows, beside);
    for (const result of results) {
      if (isMistake(result)) hard.add(result.row);
      else hard.delete(result.row);
    }
    return results;
  }

  /** @param calls What the whole round may cost. */
  async function draw(parent: Subject, calls: number): Promise<Minibatch> {
    const mostRows = Math.min(minibatchSize.mostRows, calls - childCost);
    const known = [...hard].filter((row) => (showings.get(row) ?? 0) < mostShowings);
    const results = new Map<Row, RowResult>();
    const mistakes = () => [...results.values()].filter(isMistake);
    for (let drawn = 0; drawn < mostRows && mistakes().length < minibatchSize.mistakes; ) {
      const count = Math.min(minibatchSize.mistakes - mistakes().length, mostRows - drawn);
      const rows = new Set(Array.from({ length: count }, () => known.shift() ?? (order[next++ % order.length] as Row)));
      for (const result of await run(parent, [...rows])) results.set(result.row, result);
      drawn += count;
    }
    for (const { row } of mistakes()) showings.set(row, (showings.get(row) ?? 0) + 1);
    const successes = [...results.values()].filter((result) => result.score === 1);
    return { mistakes: mistakes(), successes: successes.slice(0, minibatchSize.successes) };
  }

  /** Whether `child` has a strictly higher sum than its parent. One that mends no mistake is not run on the rest. */
  async function passes(child: Subject, { mistakes, successes }: Minibatch): Promise<boolean> {
    let gain = 0;
    for (const before of [mistakes, successes]) {
      const after = await run(
        child,
        before.map((result) => result.row),
      );
      gain += after.reduce((sum, result, at) => sum + (result.score ?? 0) - (before[at]?.score ?? 0), 0);
      if (gain <= 0) return false;
    }
    return true;
  }

  return { draw, passes };
}

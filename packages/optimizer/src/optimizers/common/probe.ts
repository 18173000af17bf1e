import { inputVariables, shuffled, textOfInput } from "@x/core";
import type { Row, RowResult } from "@x/evaluator";
import type { Search } from "../../search.js";

/** Runs `search.best` on up to `count` random training rows. */
export function probe(search: Search, count: number): Promise<RowResult[]> {
  return search.run(search.best, freshRows(search).slice(0, Math.min(count, search.callsLeft)));
}

/** The training rows in random order, less those whose answer `search.best` shows as a fixed example. */
export function freshRows({ best, train, random }: Search): Row[] {
  const textOf = (input: Row["input"]) => textOfInput(input, inputVariables(best));
  const shown = new Set(best.examples?.nearest ? [] : best.examples?.pool.map(({ input }) => textOf(input)));
  return shuffled(shown.size === 0 ? train : train.filter((row) => !shown.has(textOf(row.input))), random);
}

/** A failed call is no wrong answer. */
export function isMistake({ score }: RowResult): boolean {
  return score !== undefined && score < 1;
}

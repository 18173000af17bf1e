import { type Example, inputVariables, type Prompt, shuffled } from "@x/core";
import { drawExamples } from "../../edits/examples.js";
import type { Search } from "../../search.js";
import { isShareable } from "../../users-words.js";
import { probe } from "../common/probe.js";

export interface ExampleSet {
  readonly examples: readonly Example[];
  readonly bootstrapped: number;
}

const ofEachKind = 4;

/** `count` sets that mix the model's own correct outputs on `rows` training rows with labelled rows. */
export async function exampleSets(
  search: Search,
  prompt: Prompt,
  { count, rows, passScore }: { count: number; rows: number; passScore: number },
): Promise<ExampleSet[]> {
  const { train, random } = search;
  const names = inputVariables(prompt);
  if (names.length === 0 || !train.some(isShareable)) return [];
  const results = (await probe(search, rows)).filter(({ row }) => isShareable(row));
  const passed = results.filter(({ score, output }) => score !== undefined && score >= passScore && output?.trim());
  const distinct = [...new Map(passed.map((result) => [result.row.key, result])).values()];
  if (distinct.length === 0) search.warn("mipro bootstrapped no example: the model got none of the rows tried right.");

  const sets = Array.from({ length: count }, (_, at) => {
    // The first set is labelled rows alone and the second bootstrapped alone, so that either kind can win by itself.
    const size = at === 0 ? 0 : at === 1 ? ofEachKind : 1 + Math.floor(random() * ofEachKind);
    const own = shuffled(distinct, random).slice(0, size);
    const others = train.filter((row) => !own.some((result) => result.row.key === row.key));
    const labelled = at === 1 && own.length > 0 ? [] : drawExamples(prompt, others, ofEachKind, random);
    const bootstrapped = own.map(({ row, output = "" }) => ({
      input: Object.fromEntries(names.map((name) => [name, row.input[name]])),
      output,
    }));
    return { examples: [...labelled, ...bootstrapped], bootstrapped: own.length };
  });
  return sets.filter((set) => set.examples.length > 0);
}

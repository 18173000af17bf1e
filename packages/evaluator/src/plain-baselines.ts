import { type Retriever, textOfInput } from "@x/core";
import { labelsOf } from "./labels.js";
import type { Row } from "./row.js";
import type { Scorer } from "./scorers/scorer.js";
import { asSet, narrowed } from "./scorers/scorer-set.js";

/** What a labelling task scores with no language model at all. */
export interface PlainBaselines {
  readonly majority: { readonly label: string; readonly score: number };
  readonly nearestNeighbour: { readonly retriever: string; readonly score: number };
}

export interface PlainBaselineOptions {
  /** The rows whose answers the baselines may copy. */
  readonly known: readonly Row[];
  readonly scorer: Scorer;
  readonly retriever: Retriever;
  readonly signal?: AbortSignal;
}

/** Scores `rows` by the most frequent label and by the nearest known row's label. `undefined` unless answers are labels. */
export async function plainBaselines(
  rows: readonly Row[],
  options: PlainBaselineOptions,
): Promise<PlainBaselines | undefined> {
  const { known, retriever, signal } = options;
  const scorer = narrowed(asSet(options.scorer), []);
  const label = labelsOf(known)?.[0];
  // A scorer that consults a judge would spend calls outside the budget.
  if (label === undefined || scorer.calls) return undefined;
  const textOf = ({ input }: Row) => textOfInput(input, Object.keys(input));
  const nearest = await retriever.index(known.map(textOf), { signal });

  let [majority, neighbour] = [0, 0];
  for (const row of rows) {
    const { input, columns, expected = "" } = row;
    const scoreOf = async (output: string) => (await scorer({ output, expected, input, columns, signal })).score;
    const [position = 0] = await nearest(textOf(row), 1, { signal });
    majority += await scoreOf(label);
    neighbour += await scoreOf(known[position]?.expected ?? label);
  }
  return {
    majority: { label, score: majority / rows.length },
    nearestNeighbour: { retriever: retriever.id, score: neighbour / rows.length },
  };
}

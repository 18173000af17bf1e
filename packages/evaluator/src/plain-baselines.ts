import { type Retriever, textOfInput } from "@x/core";
import { type Interval, mean } from "@x/stats";
import { labelsOf } from "./labels.js";
import type { Row } from "./row.js";
import type { RowResult } from "./row-result.js";
import type { Scorer } from "./scorers/scorer.js";
import { asSet, narrowed } from "./scorers/scorer-set.js";
import { liftInterval } from "./summary/lift.js";

/** What a labelling task scores with no language model at all. */
export interface PlainBaselines {
  readonly majority: { readonly label: string; readonly score: number };
  readonly nearestNeighbour: { readonly retriever: string; readonly score: number };
  /** A logistic regression on what the retriever compares texts by. Absent where it has no classifier. */
  readonly regression?: { readonly score: number };
  /** The prompt's lift over the best of these, with its 95% interval. */
  readonly lead: {
    readonly over: "majority" | "nearestNeighbour" | "regression";
    readonly lift: number;
    readonly interval: Interval;
  };
}

export interface PlainBaselineOptions {
  /** The rows whose answers the baselines may learn from. */
  readonly known: readonly Row[];
  readonly scorer: Scorer;
  readonly retriever: Retriever;
  readonly signal?: AbortSignal;
}

/** Answers the rows of `results` in ways that need no language model. `undefined` unless the answers are labels. */
export async function plainBaselines(
  results: readonly RowResult[],
  options: PlainBaselineOptions,
): Promise<PlainBaselines | undefined> {
  const { retriever, signal } = options;
  const scorer = narrowed(asSet(options.scorer), []);
  const label = labelsOf(options.known)?.[0];
  // A scorer that consults a judge would spend calls outside the budget.
  if (label === undefined || scorer.calls) return undefined;

  const known = options.known.filter(({ expected }) => expected !== undefined);
  const textOf = ({ input }: Row) => textOfInput(input, Object.keys(input));
  const [texts, answers] = [known.map(textOf), known.map(({ expected = "" }) => expected)];
  const nearest = await retriever.index(texts, { signal });
  const classify = await retriever.classifier?.(texts, answers, { signal });

  async function tried(over: PlainBaselines["lead"]["over"], answer: (text: string) => Promise<string | undefined>) {
    const pairs = [];
    for (const candidate of results.filter(({ score }) => score !== undefined)) {
      const { row } = candidate;
      const { input, columns, expected = "" } = row;
      const { score } = await scorer({ output: (await answer(textOf(row))) ?? "", expected, input, columns, signal });
      pairs.push({ row, baseline: { row, score }, candidate });
    }
    return { score: mean(pairs.map(({ baseline }) => baseline.score)), lead: { over, ...liftInterval(pairs, 0.025) } };
  }
  const majority = await tried("majority", async () => label);
  const neighbour = await tried(
    "nearestNeighbour",
    async (text) => answers[(await nearest(text, 1, { signal }))[0] ?? 0],
  );
  // The scorer looks at something else than the label, such as the calls of tools.
  if (majority.score === 0 && neighbour.score === 0) return undefined;
  const regression =
    classify &&
    (await tried(
      "regression",
      async (text) => [...(await classify(text, { signal }))].sort((a, b) => b[1] - a[1])[0]?.[0],
    ));
  return {
    majority: { label, score: majority.score },
    nearestNeighbour: { retriever: retriever.id, score: neighbour.score },
    regression: regression && { score: regression.score },
    lead: [neighbour, regression ?? neighbour].reduce((a, b) => (b.score >= a.score ? b : a), majority).lead,
  };
}

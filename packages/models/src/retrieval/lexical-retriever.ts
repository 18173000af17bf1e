import type { Classify, Retriever } from "@x/core";
import { highest } from "./highest.js";
import type { Features } from "./regression.js";
import { fitRegression, rememberingFits } from "./regression.js";
import { termsOf } from "./terms.js";

// BM25's customary constants: how soon a repeated term stops counting, and how much a long text is discounted.
const k1 = 1.2;
const b = 0.75;

/** Ranks texts by BM25. It needs no model; texts that share no term with the query follow in their own order. */
export function lexicalRetriever(): Retriever {
  const once = rememberingFits<Classify>();
  return {
    id: "lexical",
    classifier: (texts, labels, options) =>
      once([texts, labels], () => classifierOfTerms(texts, labels, options?.signal)),
    async index(texts, options) {
      options?.signal?.throwIfAborted();
      const postings = new Map<string, { positions: number[]; counts: number[] }>();
      const lengths = texts.map((text, position) => {
        const terms = termsOf(text);
        for (const term of terms) {
          const posting = postings.get(term);
          if (!posting) postings.set(term, { positions: [position], counts: [1] });
          else if (posting.positions.at(-1) === position) posting.counts.push((posting.counts.pop() as number) + 1);
          else {
            posting.positions.push(position);
            posting.counts.push(1);
          }
        }
        return terms.length;
      });
      const size = lengths.length;
      const meanLength = lengths.reduce((sum, length) => sum + length, 0) / size;
      const damping = Float64Array.from(lengths, (length) => k1 * (1 - b + (b * length) / meanLength));
      const scores = new Float64Array(size);

      return async (query, count, options) => {
        options?.signal?.throwIfAborted();
        scores.fill(0);
        for (const term of new Set(termsOf(query))) {
          const { positions = [], counts = [] } = postings.get(term) ?? {};
          const rarity = Math.log(1 + (size - positions.length + 0.5) / (positions.length + 0.5));
          for (let at = 0; at < positions.length; at++) {
            const position = positions[at] as number;
            const times = counts[at] as number;
            const weight = (rarity * times * (k1 + 1)) / (times + (damping[position] as number));
            scores[position] = (scores[position] as number) + weight;
          }
        }
        return highest(scores, count);
      };
    },
  };
}

/** Bounds the weights, of which each label has one for each term. */
const mostTerms = 30_000;

/** A regression on the terms that a text has, each weighted by its rarity. */
async function classifierOfTerms(
  texts: readonly string[],
  labels: readonly string[],
  signal?: AbortSignal,
): Promise<Classify> {
  const having = new Map<string, number>();
  for (const text of texts) for (const term of new Set(termsOf(text))) having.set(term, (having.get(term) ?? 0) + 1);
  const common = [...having].sort((one, other) => other[1] - one[1]).slice(0, mostTerms);
  const known = new Map(
    common.map(([term, count], place) => [term, { place, rarity: 1 + Math.log((1 + texts.length) / (1 + count)) }]),
  );
  function featuresOf(text: string): Features {
    const terms = [...new Set(termsOf(text))].flatMap((term) => known.get(term) ?? []);
    const length = Math.sqrt(terms.reduce((sum, { rarity }) => sum + rarity ** 2, 0));
    return { places: terms.map(({ place }) => place), values: terms.map(({ rarity }) => rarity / length) };
  }
  const predict = await fitRegression(texts.map(featuresOf), labels, known.size, signal);
  return async (query) => predict(featuresOf(query));
}

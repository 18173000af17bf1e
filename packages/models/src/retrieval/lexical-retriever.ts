import type { Retriever } from "@x/core";
import { highest } from "./highest.js";
import { termsOf } from "./terms.js";

// BM25's customary constants: how soon a repeated term stops counting, and how much a long text is discounted.
const k1 = 1.2;
const b = 0.75;

/** Ranks texts by BM25. It needs no model; texts that share no term with the query follow in their own order. */
export function lexicalRetriever(): Retriever {
  return {
    id: "lexical",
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

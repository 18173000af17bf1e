import { badChunk, type Candidate } from "../chunk.js";
import type { SelectOptions } from "../options.js";
import { wordsOf } from "./wording.js";

/** Maximal marginal relevance compares every pair, so it reorders only this many; the rest follow by rank. */
const diversityPool = 200;

type RankOptions = Pick<SelectOptions, "sortByScore" | "minScore" | "diversity">;

/** The candidates in the order in which they are offered the budget. */
export function rank(candidates: readonly Candidate[], { sortByScore = true, minScore, diversity }: RankOptions) {
  const byScore = sortByScore && candidates.some(({ score }) => score !== undefined);
  const unscored = candidates.find(({ score }) => score === undefined);
  if (unscored && (byScore || minScore !== undefined)) {
    const instead = byScore ? "set sortByScore to false" : "leave out minScore";
    throw badChunk(unscored.index, "score", "This chunk has no score.", `Give every chunk one, or ${instead}.`);
  }
  const ranked = byScore ? candidates.toSorted((a, b) => (b.score as number) - (a.score as number)) : candidates;
  if (!diversity) return ranked;
  const pool = ranked.slice(0, diversityPool);
  const merits = pool.map(({ score }, at) => (byScore ? (score as number) : -at));
  return [...diversify(pool, merits, diversity), ...ranked.slice(diversityPool)];
}

function diversify(pool: readonly Candidate[], merits: readonly number[], diversity: number): Candidate[] {
  const least = Math.min(...merits);
  const range = Math.max(...merits) - least || 1;
  const similarity = pool.some(({ embedding }) => embedding) ? byEmbeddings(pool) : byWords(pool);
  // Scores come on any scale, and must weigh against a cosine.
  const waiting = new Set(merits.map((merit, at) => ({ at, relevance: (merit - least) / range, nearest: 0 })));
  const worth = (one: { relevance: number; nearest: number }) =>
    (1 - diversity) * one.relevance - diversity * one.nearest;
  return pool.map(() => {
    const best = [...waiting].reduce((leader, one) => (worth(one) > worth(leader) ? one : leader));
    waiting.delete(best);
    for (const one of waiting) one.nearest = Math.max(one.nearest, similarity(one.at, best.at));
    return pool[best.at] as Candidate;
  });
}

type Similarity = (first: number, second: number) => number;

function byEmbeddings(pool: readonly Candidate[]): Similarity {
  const width = pool.find(({ embedding }) => embedding)?.embedding?.length;
  const vectors = pool.map(({ embedding, index }) => {
    const vector = Float64Array.from(embedding ?? []);
    if (vector.length !== width || width === 0 || !vector.every(Number.isFinite)) {
      const hint = "Give every chunk an embedding of the same length, or none.";
      throw badChunk(index, "embedding", "This embedding is missing or unlike the others.", hint);
    }
    const norm = Math.sqrt(dot(vector, vector)) || 1;
    return vector.map((value) => value / norm);
  });
  return (first, second) => dot(vectors[first] as Float64Array, vectors[second] as Float64Array);
}

function dot(first: Float64Array, second: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < first.length; at++) sum += (first[at] as number) * (second[at] as number);
  return sum;
}

function byWords(pool: readonly Candidate[]): Similarity {
  const sets = pool.map(({ text }) => new Set(wordsOf(text)));
  return (first, second) => {
    const [a, b] = [sets[first], sets[second]] as [Set<string>, Set<string>];
    let shared = 0;
    for (const word of a) if (b.has(word)) shared++;
    return shared / (Math.sqrt(a.size * b.size) || 1);
  };
}

import { textOfInput } from "@x/core";
import { labelsOf, type Row, wordsOf } from "@x/evaluator";

export interface Suspect {
  readonly row: Row;
  /** The label whose rows it is most like. */
  readonly suggested: string;
  /** How much more like those it is than like the rows of its own label, as a difference of two cosines. */
  readonly doubt: number;
}

type Vector = Map<string, number>;

/**
 * The rows that read more like another label's than like their own, the most doubtful first. Each row's words are
 * compared with the mean of each label's, its own label's without the row itself. No model is asked.
 */
export function suspectsIn(all: readonly Row[]): Suspect[] {
  const rows = all.filter(({ expected }) => expected !== undefined);
  if (!labelsOf(rows)) return [];
  const labels = [...new Set(rows.map(({ expected = "" }) => expected))];
  const vectors = vectorsOf(rows);
  /** For each term: its summed weight in each label that has it. */
  const sums = new Map<string, Map<number, number>>();
  const labelAt = rows.map(({ expected = "" }) => labels.indexOf(expected));
  for (const [at, vector] of vectors.entries()) {
    const label = labelAt[at] as number;
    for (const [term, weight] of vector) {
      const byLabel = sums.get(term) ?? new Map<number, number>();
      sums.set(term, byLabel.set(label, (byLabel.get(label) ?? 0) + weight));
    }
  }
  const squares = new Float64Array(labels.length);
  for (const byLabel of sums.values())
    for (const [label, sum] of byLabel) squares[label] = (squares[label] ?? 0) + sum ** 2;

  const suspects = rows.flatMap((row, at) => {
    const dots = new Float64Array(labels.length);
    for (const [term, weight] of vectors[at] ?? [])
      for (const [label, sum] of sums.get(term) ?? []) dots[label] = (dots[label] ?? 0) + weight * sum;
    const own = labelAt[at] as number;
    const cosines = dots.map((dot, label) => {
      // The row's own vector has the length 1.
      const square = (squares[label] ?? 0) - (label === own ? 2 * dot - 1 : 0);
      return square > 1e-9 ? (dot - Number(label === own)) / Math.sqrt(square) : 0;
    });
    const best = cosines.indexOf(Math.max(...cosines));
    const doubt = (cosines[best] ?? 0) - (cosines[own] ?? 0);
    return doubt > 0 && vectors[at]?.size ? { row, suggested: labels[best] ?? "", doubt } : [];
  });
  return suspects.sort((a, b) => b.doubt - a.doubt);
}

/** Each row's words and pairs of words, weighted by their rarity, at length 1. */
function vectorsOf(rows: readonly Row[]): Vector[] {
  const terms = rows.map(({ input }) => {
    const words = wordsOf(textOfInput(input, Object.keys(input)).slice(0, 5000));
    return new Set([...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)]);
  });
  const having = new Map<string, number>();
  for (const own of terms) for (const term of own) having.set(term, (having.get(term) ?? 0) + 1);
  return terms.map((own) => {
    const weights = [...own].map((term) => [term, Math.log((1 + rows.length) / (having.get(term) ?? 1))] as const);
    const length = Math.sqrt(weights.reduce((sum, [, weight]) => sum + weight ** 2, 0));
    return new Map(weights.map(([term, weight]) => [term, weight / length]));
  });
}

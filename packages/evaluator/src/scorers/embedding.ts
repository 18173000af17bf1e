import { type Embedder, WhetstoneError } from "@x/core";
import { answersFor } from "./accepted.js";
import { type Scorer, scorerOf, shown } from "./scorer.js";

/** The cosine between the embeddings of the output and of the nearest accepted answer. A negative one scores 0. */
export function embeddingSimilarity(embedder: Embedder): Scorer {
  return scorerOf(`embedding:${embedder.id}`, { needsExpected: true }, async ({ output, expected, signal }) => {
    if (output.trim() === "") return { score: 0, reason: "The answer is blank." };
    const all = await similarities(embedder, output, answersFor({ output, expected }), signal);
    const score = Math.max(0, ...all);
    return { score, reason: `The answer's similarity in meaning to ${shown(expected)} is ${score.toFixed(2)}.` };
  });
}

/** The cosine between `text` and each of `others`. */
export async function similarities(embedder: Embedder, text: string, others: readonly string[], signal?: AbortSignal) {
  const [first, ...rest] = await embedder.embed([text, ...others], { signal });
  return others.map((_, at) => {
    const other = rest[at];
    const value = first && other ? cosineSimilarity(first, other) : Number.NaN;
    if (!Number.isNaN(value)) return value;
    throw new WhetstoneError(
      "SCORER_FAILED",
      `${embedder.id} gave vectors that are missing, zero or of unequal length.`,
    );
  });
}

/** From -1 to 1; `NaN` where a vector is all zeros or their lengths differ. */
export function cosineSimilarity(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return a.length === b.length ? Math.max(-1, Math.min(1, dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)))) : Number.NaN;
}

function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

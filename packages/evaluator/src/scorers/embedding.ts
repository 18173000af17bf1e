import { type Embedder, WhetstoneError } from "@x/core";
import { comparing, type Scorer, shown } from "./scorer.js";

/** The cosine between the embeddings of the output and of the answer. A negative one scores 0. */
export function embeddingSimilarity(embedder: Embedder): Scorer {
  return comparing(`embedding:${embedder.id}`, async ({ output, expected, signal }) => {
    if (output.trim() === "") return { score: 0, reason: "The answer is blank." };
    const [similarity = 0] = await similarities(embedder, output, [expected], signal);
    const score = Math.max(0, similarity);
    return { score, reason: `The answer's similarity in meaning to ${shown(expected)} is ${score.toFixed(2)}.` };
  });
}

/** The cosine between `text` and each of `others`. */
export async function similarities(embedder: Embedder, text: string, others: readonly string[], signal?: AbortSignal) {
  const [first, ...rest] = await embedder.embed([text, ...others], { signal });
  return others.map((_, at) => {
    const other = rest[at];
    const value = first && other?.length === first.length ? cosine(first, other) : Number.NaN;
    if (Number.isFinite(value)) return Math.min(1, value);
    throw new WhetstoneError(
      "SCORER_FAILED",
      `${embedder.id} gave vectors that are missing, zero or of unequal length.`,
    );
  });
}

function cosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array) => x.reduce((sum, value, at) => sum + value * (y[at] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

import { type CallOptions, type Embedder, type Retriever, WhetstoneError } from "@x/core";
import { highest } from "./highest.js";
import type { Predict } from "./regression.js";
import { fitRegression, rememberingFits } from "./regression.js";

/** A search indexes one pool and asks about the same rows for every candidate, so recent vectors are kept. */
const mostRemembered = 20_000;

/** Ranks texts by the cosine of their embeddings. */
export function embeddingRetriever(embedder: Embedder): Retriever {
  const remembered = new Map<string, Float32Array>();
  let dimensions: number | undefined;
  const once = rememberingFits<Predict>();

  async function unitVectors(texts: readonly string[], options?: CallOptions): Promise<Float32Array[]> {
    options?.signal?.throwIfAborted();
    const found = new Map(texts.map((text) => [text, remembered.get(text)]));
    const missing = [...found.keys()].filter((text) => !found.get(text));
    const vectors = missing.length > 0 ? await embedder.embed(missing, options) : [];
    missing.forEach((text, at) => {
      const unit = toUnit(vectors[at]);
      found.set(text, unit);
      remembered.set(text, unit);
    });
    for (const oldest of remembered.keys()) {
      if (remembered.size <= mostRemembered) break;
      remembered.delete(oldest);
    }
    return texts.map((text) => found.get(text) as Float32Array);
  }

  function toUnit(vector: Float32Array | undefined): Float32Array {
    dimensions ??= vector?.length;
    const norm = vector ? Math.sqrt(dot(vector, vector)) : Number.NaN;
    if (!vector?.length || vector.length !== dimensions || !Number.isFinite(norm)) {
      const problem = `${embedder.id} did not give each text a vector of finite numbers, all of one length.`;
      throw new WhetstoneError("MODEL_FAILED", problem, { hint: "Check that it is an embedding model." });
    }
    return vector.map((value) => value / (norm || 1));
  }

  return {
    id: `embedding:${embedder.id}`,
    async index(texts, options) {
      const vectors = await unitVectors(texts, options);
      return async (query, count, options) => {
        const [asked] = (await unitVectors([query], options)) as [Float32Array];
        const cosines = Float64Array.from(vectors, (vector) => dot(vector, asked));
        return highest(cosines, count);
      };
    },
    async classifier(texts, labels, options) {
      const predict = await once([texts, labels], async () => {
        const rows = (await unitVectors(texts, options)).map((values) => ({ values }));
        return fitRegression(rows, labels, dimensions ?? 0, options?.signal);
      });
      return async (query, call) => predict({ values: (await unitVectors([query], call))[0] as Float32Array });
    },
  };
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

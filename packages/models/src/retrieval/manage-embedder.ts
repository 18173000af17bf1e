import {
  type AnswerCache,
  type Budget,
  type CallOptions,
  costOf,
  type Embedder,
  hashOf,
  mapConcurrent,
  WhetstoneError,
} from "@x/core";

/** What one request for embeddings used. `cost` is absent where the price is unknown. */
export interface EmbeddingUse {
  readonly texts: number;
  readonly cached: number;
  readonly tokens: number;
  readonly cost?: number;
}

interface Options {
  readonly cache: AnswerCache;
  readonly budget: Budget;
  readonly onUse: (use: EmbeddingUse) => void;
  readonly onWarning: (warning: string) => void;
}

/** Vectors are stored after this many texts, so that a run which is stopped loses few. */
const piece = 400;

/** Keeps each text's vector among the cached answers, and charges new ones to the tokens and money of a budget. */
export function manageEmbedder(embedder: Embedder, { cache, budget, onUse, onWarning }: Options): Embedder {
  const { id, endpoint, price } = embedder;
  if (budget.remaining.cost !== Infinity && !price) {
    throw new WhetstoneError("INVALID_ARGUMENT", `The price of ${id} is unknown, so a budget of money cannot hold.`, {
      hint: "Add the embedder to your price table, or set a budget of calls or tokens.",
    });
  }
  const spendOf = (tokens: number) => ({
    tokens,
    cost: price && costOf({ inputTokens: tokens, outputTokens: 0 }, price),
  });
  const keyOf = (text: string) => hashOf(["embedding", id, endpoint, text]);

  async function fresh(texts: readonly string[], { signal }: CallOptions): Promise<Float32Array[]> {
    // No token is shorter than a byte. A server that reports no usage is taken at four bytes a token.
    const bytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text) + 2, 0);
    const [most, left] = [spendOf(bytes), budget.remaining];
    if (most.tokens > left.tokens || (most.cost ?? 0) > left.cost)
      onWarning(`The budget has no room for the embeddings of ${id}. Raise it, or use --embedder none.`);
    const settle = budget.reserve(most);
    let reported: number | undefined;
    try {
      const vectors = await embedder.embed(texts, {
        signal,
        onTokens(more) {
          reported = (reported ?? 0) + more;
        },
      });
      reported ??= Math.ceil(bytes / 4);
      onUse({ texts: texts.length, cached: 0, ...spendOf(reported) });
      return vectors;
    } finally {
      settle(spendOf(reported ?? 0));
    }
  }

  async function embedPiece(texts: readonly string[], options: CallOptions): Promise<Float32Array[]> {
    const stored = await mapConcurrent(texts, 8, (text) => cache.get(keyOf(text)));
    const vectors = new Map(texts.flatMap((text, at) => (stored[at] ? [[text, fromBase64(stored[at].text)]] : [])));
    onUse({ texts: 0, cached: vectors.size, tokens: 0, cost: 0 });
    const missing = [...new Set(texts)].filter((text) => !vectors.has(text));
    const made = missing.length > 0 ? await fresh(missing, options) : [];
    await mapConcurrent([...missing.entries()], 8, async ([at, text]) => {
      const vector = Float32Array.from(made[at] ?? []);
      vectors.set(text, vector);
      if (vector.length > 0 && vector.every(Number.isFinite))
        await cache.set(keyOf(text), { text: Buffer.from(vector.buffer).toString("base64") });
    });
    return texts.map((text) => vectors.get(text) as Float32Array);
  }

  return {
    ...{ id, endpoint, price },
    async embed(texts, options = {}) {
      const vectors: Float32Array[] = [];
      for (let at = 0; at < texts.length; at += piece)
        vectors.push(...(await embedPiece(texts.slice(at, at + piece), options)));
      return vectors;
    },
  };
}

const fromBase64 = (text: string) => new Float32Array(Uint8Array.from(Buffer.from(text, "base64")).buffer);

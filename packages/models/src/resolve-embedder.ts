import type { EmbeddingModelV3 } from "@ai-sdk/provider";
import { checkExtras, type Embedder, WhetstoneError } from "@x/core";
import { type Connection, connectionOf } from "./ai-sdk/connection.js";
import { explainFailure } from "./ai-sdk/explain-failure.js";
import { checkVersion } from "./ai-sdk/from-ai-sdk.js";
import type { AiSdkObject } from "./ai-sdk/types.js";
import { loadOpenAi } from "./hosted/openai.js";
import { findServer } from "./hosted/server.js";
import { listPrice } from "./list-price.js";
import { localEmbedder } from "./local/local-embedder.js";
import { checkCounts } from "./manage/check-counts.js";
import { type RetryOptions, retrying } from "./manage/with-retries.js";
import { defaultTimeoutMs, withinDeadline } from "./manage/with-timeout.js";
import type { ModelOptions } from "./options.js";
import { parseSpec } from "./parse-spec.js";
import { embedWithinLimits, isTooLarge } from "./retrieval/embed-within-limits.js";

/** An embedding model of any AI SDK provider. */
export interface AiSdkEmbeddingModel extends AiSdkObject {
  doEmbed(options: never): PromiseLike<unknown>;
}

export type EmbedderOptions = ModelOptions &
  RetryOptions & {
    /** The most texts in one request. Default 100, which is Gemini's limit; the model's own limit caps it. */
    readonly batchSize?: number;
    /** The time for one request. Default two minutes. */
    readonly timeoutMs?: number;
  };

const batchesAtOnce = 4;

/** The embedder that `spec` names or is. Hosted ones get batches, retries and a timeout. */
export async function resolveEmbedder(
  spec: string | Embedder | AiSdkEmbeddingModel,
  options: EmbedderOptions = {},
): Promise<Embedder> {
  checkCounts(options);
  checkExtras(options, "options");
  if (typeof spec === "string") {
    const { kind, name } = parseSpec(spec, ["openai", "local"], "an embedder");
    if (kind === "local") return localEmbedder(name, options);
    const server = findServer(kind, spec, options);
    return adaptEmbedder((await loadOpenAi())(server).embeddingModel(name), server.connection, options);
  }
  if (typeof spec === "object" && spec !== null) {
    if ("doEmbed" in spec) {
      checkVersion(spec);
      return adaptEmbedder(spec as EmbeddingModelV3, connectionOf(spec), options);
    }
    if (typeof spec.embed === "function" && typeof spec.id === "string") return spec;
  }
  throw new WhetstoneError("UNKNOWN_MODEL", "This value is not an embedder.", {
    hint: 'Give a name such as "openai:NAME", an AI SDK embedding model, or an object with "id" and "embed".',
  });
}

async function adaptEmbedder(
  model: EmbeddingModelV3,
  connection: Connection,
  options: EmbedderOptions,
): Promise<Embedder> {
  const { batchSize = 100, timeoutMs = defaultTimeoutMs } = options;
  const embedAll = embedWithinLimits(Math.min(batchSize, (await model.maxEmbeddingsPerCall) || Infinity));

  async function embedBatch(texts: readonly string[], abortSignal: AbortSignal, onTokens?: (tokens: number) => void) {
    try {
      // OpenAI refuses a whole batch for one empty text, and data files have empty cells.
      const { embeddings, usage } = await model.doEmbed({ values: texts.map((text) => text || " "), abortSignal });
      if (usage && usage.tokens > 0) onTokens?.(usage.tokens);
      if (embeddings.length !== texts.length) {
        throw new Error(`it sent ${embeddings.length} vectors for ${texts.length} texts`);
      }
      return embeddings.map((embedding) => Float32Array.from(embedding));
    } catch (error) {
      const failure = explainFailure(error, connection);
      if (isTooLarge(error)) return { tooLarge: failure };
      throw failure;
    }
  }

  return {
    id: connection.id,
    endpoint: connection.endpoint,
    price:
      options.prices && Object.hasOwn(options.prices, connection.id)
        ? options.prices[connection.id]
        : await listPrice(connection),
    async embed(texts, { signal, onTokens } = {}) {
      const deadline = { model: connection, timeoutMs, signal };
      return embedAll(texts, (await model.supportsParallelCalls) ? batchesAtOnce : 1, (batch) =>
        retrying(() => withinDeadline((inner) => embedBatch(batch, inner, onTokens), deadline), options, signal),
      );
    },
  };
}

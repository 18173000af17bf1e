import type { Clock, Model, RetrieverLookup, Store } from "@x/core";
import { defaultModel, type ModelOptions, resolveModel, retrieverLookup } from "@x/models";
import { openStore } from "@x/store";
import { createRegistry, type Registry } from "@x/versioning";

export type ModelSource = Parameters<typeof resolveModel>[0];

export interface WhetstoneOptions extends ModelOptions {
  /** `openai:NAME`, `anthropic:NAME`, `local:NAME`, a `Model` or an AI SDK model. Default: `WHETSTONE_MODEL`, else a small local model. */
  readonly model?: ModelSource;
  /** `openai:NAME` or `local:NAME`, to choose examples by meaning; `none` for words alone. Default: a local one for a local model, else none. */
  readonly embedder?: string;
  /** A SQLite path, or a store that you opened and will close. Default: `WHETSTONE_DB`, else `.whetstone/whetstone.db`. */
  readonly db?: string | Store;
  /** Model calls under way at once. Default: 8. */
  readonly concurrency?: number;
  readonly retries?: number;
  /** For one attempt at a model call. */
  readonly timeoutMs?: number;
  readonly clock?: Clock;
}

/** What the facade's operations share. */
export interface Context {
  readonly options: WhetstoneOptions;
  readonly store: Store;
  readonly registry: Registry;
  readonly retrievers: RetrieverLookup;
  /** The given model, or else the configured one. */
  model(source?: ModelSource): Promise<Model>;
  /** The retrievers worth trying beside `model`, the preferred one first. */
  retrieverIds(model: Model): [string, ...string[]];
}

const localEmbedder = "local:Xenova/all-MiniLM-L6-v2";

export async function openContext(options: WhetstoneOptions): Promise<Context> {
  const env = options.env ?? process.env;
  const db = options.db ?? (env.WHETSTONE_DB || ".whetstone/whetstone.db");
  const store = typeof db === "string" ? await openStore(db) : db;
  const models = new Map<ModelSource, Promise<Model>>();
  return {
    options,
    store,
    registry: createRegistry({ store: store.prompts, clock: options.clock }),
    retrievers: retrieverLookup(options),
    model(source = options.model ?? (env.WHETSTONE_MODEL || defaultModel)) {
      const model = models.get(source) ?? resolveModel(source, options);
      models.set(source, model);
      return model;
    },
    retrieverIds(model) {
      const embedder = options.embedder ?? (model.id.startsWith("local:") ? localEmbedder : "none");
      return embedder === "none" ? ["lexical"] : [`embedding:${embedder}`, "lexical"];
    },
  };
}

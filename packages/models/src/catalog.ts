import type { Clock, Embedder, Model, ModelResponse, RetrieverLookup } from "@x/core";
import type { ModelOptions } from "./options.js";
import { resolveEmbedder } from "./resolve-embedder.js";
import { defaultModel, resolveModel } from "./resolve-model.js";
import { retrieverLookup } from "./retrieval/retriever-lookup.js";

export type ModelSource = Parameters<typeof resolveModel>[0];

export interface CatalogOptions extends ModelOptions {
  /** `openai:NAME`, `anthropic:NAME`, `local:NAME`, a `Model` or an AI SDK model. Default: `WHETSTONE_MODEL`, else a small local model. */
  readonly model?: ModelSource;
  /** Further models that may run here: for a version that is `servedBy` one, and for a chat completion that names one. */
  readonly allowedModels?: readonly ModelSource[];
  /** `openai:NAME` or `local:NAME`, to choose examples by meaning; `none` for words alone. Default: a local one for a local model, else none. */
  readonly embedder?: string;
}

/** A main model, and the others that are used beside it. Each is set up once. */
export interface ModelCatalog {
  readonly retrievers: RetrieverLookup;
  /** The embedder of a name such as `openai:NAME`. */
  embedder(name: string): Promise<Embedder>;
  /** The given model, or else the configured one. */
  model(source?: ModelSource): Promise<Model>;
  /** The configured or allowed model of this id, or of this name after its provider. Any other is never set up. */
  allowed(id: string): Promise<ModelSource | undefined>;
  /** The id of the configured model. A name needs no key for this. */
  modelId(): Promise<string>;
  /** That id, and then those of the allowed models. */
  modelIds(): Promise<string[]>;
  /** The options for a model or embedder of this name: the key, address and headers only if they are its provider's. */
  optionsFor(source: ModelSource): ModelOptions;
  /** The retrievers worth trying beside `model`, the preferred one first. */
  retrieverIds(model: Pick<Model, "id">): [string, ...string[]];
}

const localEmbedder = "local:Xenova/all-MiniLM-L6-v2";

export function createModelCatalog(options: CatalogOptions = {}): ModelCatalog {
  const env = options.env ?? process.env;
  const main = options.model ?? (env.WHETSTONE_MODEL || defaultModel);
  const provider = typeof main === "string" ? /^(openai|anthropic):/.exec(main)?.[0] : undefined;
  // The key, the address and the rest are the main model's: they must not travel to another provider's judge or embedder.
  const extras = { reasoningEffort: undefined, headers: undefined, extraBody: undefined };
  function optionsFor(source: ModelSource): ModelOptions {
    if (typeof main !== "string") return source === main ? options : { ...options, ...extras };
    const isSameProvider = provider === undefined || String(source).startsWith(provider);
    return isSameProvider ? options : { ...options, ...extras, apiKey: undefined, baseUrl: undefined };
  }
  const models = new Map<ModelSource, Promise<Model>>();
  const embedders = new Map<string, Embedder>();
  const idOf = async (source: ModelSource) =>
    typeof source === "string" ? source : (await resolveModel(source, optionsFor(source))).id;
  async function embedder(name: string): Promise<Embedder> {
    const made = embedders.get(name) ?? (await resolveEmbedder(name, optionsFor("openai:")));
    // Of two that were made at once, the first stays.
    return embedders.get(name) ?? (embedders.set(name, made) && made);
  }
  return {
    embedder,
    retrievers: retrieverLookup({}, embedder),
    model(source = main) {
      const model = models.get(source) ?? resolveModel(source, optionsFor(source));
      models.set(source, model);
      return model;
    },
    modelId: () => idOf(main),
    modelIds: async () => [...new Set(await Promise.all([main, ...(options.allowedModels ?? [])].map(idOf)))],
    async allowed(wanted) {
      for (const source of [main, ...(options.allowedModels ?? [])]) {
        const id = await idOf(source);
        if (wanted === id || wanted === id.replace(/^\w+:/, "")) return source;
      }
      return undefined;
    },
    optionsFor,
    retrieverIds(model) {
      const name = options.embedder ?? (model.id.startsWith("local:") ? localEmbedder : "none");
      return name === "none" ? ["lexical"] : [`embedding:${name}`, "lexical"];
    },
  };
}

/** How calls to any model are made, and who hears of them. */
export interface CallSettings {
  /** Calls under way at once. */
  readonly concurrency?: number;
  readonly retries?: number;
  /** For one attempt. */
  readonly timeoutMs?: number;
  readonly clock?: Clock;
  /** Hears of each attempt, and of each answer from a cache. An attempt that failed has no `response`. */
  readonly onCall?: (call: { model: string; cached: boolean; response?: ModelResponse }) => void;
}

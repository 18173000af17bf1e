import { type Clock, checkExtras, type Model, type RetrieverLookup, type Store } from "@x/core";
import { type Collector, createCollector, type Redact } from "@x/feedback";
import type { Metrics } from "@x/metrics";
import { defaultModel, type ModelOptions, resolveModel, retrieverLookup } from "@x/models";
import { openStore } from "@x/store";
import { createRegistry, type Registry } from "@x/versioning";
import type { ConfigInput } from "./config/schema.js";
import { createSettings, type Settings } from "./config/settings.js";
import { measuredStore } from "./feed-metrics.js";
import { requireOwnExamples } from "./feedback/held-examples.js";
import { createRedaction, type Redaction } from "./redaction.js";
import { notingArrivals } from "./rollout/arrivals.js";
import { idleHooks, type ServingHooks, watchedStore } from "./serving/watch-store.js";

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
  /** From `createMetrics()`. Fed from commits, improve runs, model calls, executions and feedback. */
  readonly metrics?: Metrics;
  /** Sees every text of feedback and executions before it is stored, and returns what to store. */
  readonly redact?: Redact;
  /** This process's defaults for serving, rollouts and self-improvement. What `configure` stored comes first. */
  readonly config?: ConfigInput;
}

/** What the facade's operations share. */
export interface Context {
  readonly options: WhetstoneOptions;
  readonly store: Store;
  readonly clock: Clock;
  /** The clock's time in whole milliseconds, as it is stored. */
  now(): number;
  readonly registry: Registry;
  readonly records: Collector;
  readonly retrievers: RetrieverLookup;
  readonly settings: Settings;
  readonly redaction: Redaction;
  readonly serving: ServingHooks;
  /** What `close` waits for, the last one first, before it closes the store. */
  readonly closing: (() => Promise<void>)[];
  /** The given model, or else the configured one. */
  model(source?: ModelSource): Promise<Model>;
  /** The id of the configured model. A name needs no key for this. */
  modelId(): Promise<string>;
  /** The options for a model or embedder of this name: the key, address and headers only if they are its provider's. */
  optionsFor(source: ModelSource): ModelOptions;
  /** The retrievers worth trying beside `model`, the preferred one first. */
  retrieverIds(model: Pick<Model, "id">): [string, ...string[]];
}

const localEmbedder = "local:Xenova/all-MiniLM-L6-v2";

/** The store that is used when no `db` is given. */
export function storeLocation(env: Readonly<Record<string, string | undefined>>): string {
  return env.WHETSTONE_DB || ".whetstone/whetstone.db";
}

export async function openContext(options: WhetstoneOptions): Promise<Context> {
  const env = options.env ?? process.env;
  const db = options.db ?? storeLocation(env);
  const { clock = Date.now } = options;
  const now = () => Math.floor(clock());
  checkExtras(options, "options");
  const serving = idleHooks();
  const store = watchedStore(
    notingArrivals(measuredStore(typeof db === "string" ? await openStore(db) : db, options.metrics), now),
    serving,
  );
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
  const settings = createSettings(store.documents, options.config, now);
  const redaction = createRedaction(settings, options.redact);
  return {
    options,
    store,
    clock,
    now,
    registry: createRegistry({ store: store.prompts, clock, admit: requireOwnExamples.bind(undefined, store) }),
    records: createCollector({ store: store.feedback, currentRedact: redaction.current, clock }),
    retrievers: retrieverLookup(optionsFor("openai:")),
    settings,
    redaction,
    serving,
    closing: [],
    model(source = main) {
      const model = models.get(source) ?? resolveModel(source, optionsFor(source));
      models.set(source, model);
      return model;
    },
    modelId: async () => (typeof main === "string" ? main : (await resolveModel(main, optionsFor(main))).id),
    optionsFor,
    retrieverIds(model) {
      const embedder = options.embedder ?? (model.id.startsWith("local:") ? localEmbedder : "none");
      return embedder === "none" ? ["lexical"] : [`embedding:${embedder}`, "lexical"];
    },
  };
}

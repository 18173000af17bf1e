import type { ApiTrial, Model, ModelRequest, ServedVersion } from "@x/core";
import { idsFrom, type Served, type Variables, WhetstoneError, withDefaults } from "@x/core";
import { createCollector } from "@x/feedback";
import { createRegistry } from "@x/versioning";
import { createPromptCache } from "./cache.js";
import { accept, type ServingState } from "./call.js";
import { createCompanions } from "./companions.js";
import { servingSchema } from "./config.js";
import type { ServingContext } from "./context.js";
import { execute, stream } from "./execute.js";
import { type Health, health } from "./health.js";
import { createLiveModels } from "./live-models.js";
import { loadServed } from "./load-served.js";
import { type AiSdkMiddleware, type MiddlewareOptions, middleware } from "./middleware.js";
import { type Recordable, record, resolve } from "./own-calls.js";
import type { AnyPrompts, ArgumentsFor, PromptRef } from "./prompt-types.js";
import { createRecorder } from "./recorder.js";
import type { RenderOptions } from "./render-version.js";
import { renderVersion } from "./render-version.js";
import { type TrialOptions, versionTrier } from "./try-version.js";
import type {
  ExecuteOptions,
  Execution,
  ExecutionStream,
  InlinePrompt,
  Outcome,
  Resolved,
  ResolveOptions,
} from "./types.js";

/** Here a plain name means its `production` label, or the head of `main` for a prompt that has never had that label. */
export interface ServingMembers<Prompts = AnyPrompts> {
  /** Screens, renders, calls the model, checks the answer and records it all. `executionIdOf` reads a failure's id. */
  execute<Source extends PromptRef<Prompts> | InlinePrompt>(
    prompt: Source,
    ...rest: ArgumentsFor<Prompts, Source, [options: ExecuteOptions]>
  ): Promise<Execution>;
  /** As `execute`, with the text as it comes. Nothing is called until the stream is read. */
  stream<Source extends PromptRef<Prompts> | InlinePrompt>(
    prompt: Source,
    ...rest: ArgumentsFor<Prompts, Source, [options: ExecuteOptions]>
  ): ExecutionStream;
  /** What any user may get, from the cache. The object stays the same for as long as its contents do. */
  served(ref: PromptRef<Prompts>): Promise<Served>;
  /** The version that a user gets, for a call that you make yourself. */
  resolve(prompt: PromptRef<Prompts> | InlinePrompt, options?: ResolveOptions): Promise<Resolved>;
  /** Queues the record of such a call, and returns its id. */
  record(resolved: Recordable, outcome: Outcome): Promise<string>;
  /** For the AI SDK's `wrapLanguageModel`: records each call as a use of the resolved version. */
  middleware(resolved: Recordable, options?: MiddlewareOptions): AiSdkMiddleware;
  /** Stores the records that are queued now. Where the store fails, it rejects and they stay queued. */
  flush(): Promise<void>;
  /** @param options.thorough Also reads all of a SQLite file, to find damage that no call has met yet. */
  health(options?: { readonly thorough?: boolean }): Promise<Health>;
}

/** What the host needs beside the calls that applications make. */
export interface Serving extends ServingMembers {
  /** As `flush`; with an id, only if that execution is among the queued. */
  flush(executionId?: string): Promise<void>;
  /** What a reference serves now, read past the cache. */
  load(ref: string): Promise<Served>;
  /** Runs a version as `execute` would, and records nothing. */
  tryVersion(version: ServedVersion, variables: Variables, options?: TrialOptions): Promise<ApiTrial>;
  /** Renders a version as a client would: nothing is screened or recorded. */
  renderVersion(version: ServedVersion, variables: Variables, options?: RenderOptions): Promise<ModelRequest>;
  /** Says that a prompt's versions, labels or rollout may have changed; without a name, any prompt's. */
  changed(name?: string): void;
  /** The model of this name with the retries of live calls, if the host has named it. */
  modelNamed(name: string): Promise<Model>;
  /** Says that examples may have been deleted. */
  erased(): void;
  /** Waits for the calls under way, and stores their records. */
  close(): Promise<void>;
}

export function createServing(given: Pick<ServingContext, "store" | "models"> & Partial<ServingContext>): Serving {
  const defaults = servingSchema.parse({});
  const context: ServingContext = withDefaults(
    {
      registry: createRegistry({ store: given.store.prompts, documents: given.store.documents }),
      records: createCollector({ store: given.store.feedback }),
      calls: {},
      settings: { current: defaults, read: async () => defaults },
      clock: Date.now,
      newId: idsFrom(),
      knownRedact: () => undefined,
      liveRollout: async () => undefined,
      async reportGaps() {},
    },
    given,
    ["store", "models", "prices"],
  );
  const [cache, recorder] = [createPromptCache(context), createRecorder(context)];
  const serving: ServingState = {
    context,
    cache,
    recorder,
    models: createLiveModels(context),
    clock: context.clock,
    companionOf: createCompanions(context.registry),
    flagged: new Set(),
  };

  let running = 0;
  let idle: (() => void) | undefined;
  let closed = false;
  async function close(): Promise<void> {
    closed = true;
    if (running > 0) await new Promise<void>((done) => (idle = done));
    await recorder.close();
  }
  function open(): ServingState {
    if (closed) throw new WhetstoneError("STORE_FAILED", "This Whetstone is closed.");
    return serving;
  }
  /** `close` waits for it, so that its record is not lost. */
  async function awaitedByClose<T>(work: () => Promise<T>): Promise<T> {
    running++;
    try {
      return await work();
    } finally {
      if (--running === 0) idle?.();
    }
  }

  return {
    execute: (source: string | InlinePrompt, variables: Variables = {}, call: ExecuteOptions = {}) =>
      awaitedByClose(() => execute(open(), source, accept(serving, variables, call))),
    stream(source: string | InlinePrompt, variables: Variables = {}, call: ExecuteOptions = {}) {
      const given = accept(open(), variables, call);
      const parts = stream(serving, source, given);
      return { id: given.id, [Symbol.asyncIterator]: () => parts };
    },
    served: async (ref) => open().cache.get(ref),
    resolve: async (source, choice = {}) => resolve(open(), source, choice),
    record: (resolved, outcome) => awaitedByClose(() => record(open(), resolved, outcome)),
    middleware: (resolved, call = {}) => middleware(open(), resolved, call),
    flush: recorder.flush,
    load: (ref) => loadServed(context, ref),
    tryVersion: versionTrier(context),
    renderVersion: (version, variables, options) => renderVersion(context, version, variables, options),
    modelNamed: serving.models.named,
    changed: cache.changed,
    erased: cache.erased,
    close,
    health: (options) => health(serving, options),
  };
}

import { type Served, type Variables, WhetstoneError } from "@x/core";
import type { Config } from "../config/schema.js";
import type { ConfigPatch } from "../config/settings.js";
import type { Context } from "../context.js";
import type { AnyPrompts, ArgumentsFor, PromptRef } from "../prompt-types.js";
import { createPromptCache } from "./cache.js";
import { accept, type Serving } from "./call.js";
import { execute, stream } from "./execute.js";
import { type Health, health } from "./health.js";
import { createLiveModels } from "./live-models.js";
import { type AiSdkMiddleware, type MiddlewareOptions, middleware } from "./middleware.js";
import { type Recordable, record, resolve } from "./own-calls.js";
import { createRecorder } from "./recorder.js";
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
  config(): Promise<Config>;
  /** Stores a JSON merge patch, which every process sees at its next refresh. `null` resets a field. */
  configure(patch: ConfigPatch): Promise<Config>;
  health(): Promise<Health>;
}

export function servingMembers(context: Context): ServingMembers {
  const { settings } = context;
  const [cache, recorder] = [createPromptCache(context), createRecorder(context)];
  const serving: Serving = {
    context,
    cache,
    recorder,
    models: createLiveModels(context),
    clock: context.clock,
    flagged: new Set(),
  };
  Object.assign(context.serving, { changed: cache.changed, erased: cache.erased, flush: recorder.flush });

  let running = 0;
  let idle: (() => void) | undefined;
  let closed = false;
  context.closing.push(async () => {
    closed = true;
    if (running > 0) await new Promise<void>((done) => (idle = done));
    await recorder.close();
  });
  function open(): Serving {
    if (closed) throw new WhetstoneError("STORE_FAILED", "This Whetstone is closed.");
    return serving;
  }
  /** `close` waits for it, so that its record is not lost. */
  async function counted<T>(work: () => Promise<T>): Promise<T> {
    running++;
    try {
      return await work();
    } finally {
      if (--running === 0) idle?.();
    }
  }

  return {
    execute: (source: string | InlinePrompt, variables: Variables = {}, call: ExecuteOptions = {}) =>
      counted(() => execute(open(), source, accept(serving, variables, call))),
    stream(source: string | InlinePrompt, variables: Variables = {}, call: ExecuteOptions = {}) {
      const given = accept(open(), variables, call);
      const parts = stream(serving, source, given);
      return { id: given.id, [Symbol.asyncIterator]: () => parts };
    },
    served: async (ref) => open().cache.get(ref),
    resolve: async (source, choice = {}) => resolve(open(), source, choice),
    record: (resolved, outcome) => counted(() => record(open(), resolved, outcome)),
    middleware: (resolved, call = {}) => middleware(open(), resolved, call),
    flush: () => recorder.flush(),
    config: async () => structuredClone(await settings.read()),
    configure: async (patch) => structuredClone(await settings.change(patch)),
    health: () => health(serving),
  };
}

import { createHash } from "node:crypto";
import {
  type AnswerCache,
  canonicalJson,
  failureIn,
  fieldOrderOf,
  hashOf,
  type Model,
  type ModelRequest,
  type ModelResponse,
} from "@x/core";
import { warnOnce } from "../ai-sdk/warnings.js";
import { cutOffInReasoning, withoutReasoning } from "../reasoning.js";
import { shareCalls } from "./share-calls.js";

/** An answer cache that lasts as long as the process. */
export function memoryCache(): AnswerCache {
  const answers = new Map<string, ModelResponse>();
  return {
    get: async (key) => structuredClone(answers.get(key)),
    set: async (key, response) => void answers.set(key, structuredClone(response)),
  };
}

/** Stored answers are found by this hash, so what goes into it never changes. */
export function cacheKey({ id, endpoint }: Model, request: ModelRequest): string {
  const { settings = {}, tools = [], outputSchema, sample = 0 } = request;
  const messages = request.messages.map(({ role, content, toolCalls, toolCallId }) =>
    toolCalls?.length || toolCallId ? [role, content, canonicalJson(toolCalls ?? []), toolCallId] : [role, content],
  );
  const order = fieldOrderOf(request);
  return createHash("sha256")
    .update(canonicalJson([id, endpoint, settings, tools, outputSchema, sample, ...(order ? [order] : [])]))
    .update(JSON.stringify(messages))
    .digest("hex");
}

interface CacheOptions {
  readonly cache: AnswerCache;
  /** Whether a budget of tokens or money cuts short the answers to requests that set no length of their own. */
  readonly metered: boolean;
  readonly isOutdated: (request: ModelRequest, cached: ModelResponse) => Promise<boolean>;
  readonly onHit: (response: ModelResponse) => void;
}

/** An answer with what its call warned of, which holds each time that the answer is used. */
type Kept = ModelResponse & { readonly warnings?: readonly string[] };

/**
 * A reply that is no answer is not kept, since what mends it (a server's limit, a filter's setting) is no part of the
 * key. Nor is a reply without a single token, which is how some servers fail.
 */
function isWorthKeeping(response: ModelResponse): boolean {
  const isVoid = response.text === "" && !response.toolCalls?.length && !response.usage?.outputTokens;
  return !isVoid && !failureIn(response);
}

/** Answers from `cache` where it can, and lets identical requests in flight share one call. Streams pass it by. */
export function withCache(model: Model, { cache, metered, isOutdated, onHit }: CacheOptions): Model {
  const [share, tell] = [shareCalls<Kept>(), warnOnce()];
  const cutOffs = watchCutOffs(model, cache);

  async function find(key: string, request: ModelRequest): Promise<Kept | undefined> {
    const stored = await cache.get(key);
    if (!stored) return undefined;
    // A stored latency may have been measured while the wall clock was set back.
    const { latencyMs = 0, ...untimed } = stored;
    const answer = await cutOffs.read(withoutReasoning(latencyMs < 0 ? untimed : stored));
    return isWorthKeeping(answer) && !(await isOutdated(request, answer)) ? answer : undefined;
  }

  return {
    ...model,
    async generate(request, options = {}) {
      const key = cacheKey(model, request);
      // An answer that the budget cut is kept apart, so that a later run without that budget gets a whole one.
      const cutKey = metered && request.settings?.maxTokens === undefined ? `${key}-cut` : undefined;
      let called = false;
      const findOrCall = async (signal?: AbortSignal) => {
        const stored = (await find(key, request)) ?? (cutKey && (await find(cutKey, request)));
        const { isUsable = () => true } = options;
        if (stored && isUsable(stored)) return stored;
        called = true;
        const warnings: string[] = [];
        const fresh = await model.generate(request, { ...options, signal, onWarning: (each) => warnings.push(each) });
        await cutOffs.learn(fresh);
        const kept: Kept = { ...(await cutOffs.read(fresh)), ...(warnings.length > 0 && { warnings }) };
        if (isWorthKeeping(kept) && isUsable(kept))
          await cache.set(cutKey && kept.finishReason === "length" ? cutKey : key, kept);
        return kept;
      };
      const { warnings = [], ...response } = await share(key, findOrCall, options.signal);
      for (const warning of warnings) tell(options, warning);
      if (called) return response;
      const hit = { ...response, cached: true };
      onHit(hit);
      return hit;
    },
  };
}

/**
 * Only a finished reply shows that a model begins inside its reasoning. A later run may find all of those in the cache
 * and ask only for the ones that were cut off, so what they showed is kept in the cache too.
 */
function watchCutOffs({ id, endpoint }: Model, cache: AnswerCache) {
  const key = hashOf(["begins-in-reasoning", id, endpoint]);
  let known: Promise<boolean> | undefined;
  function beginsInside(): Promise<boolean> {
    known ??= cache.get(key).then((kept) => kept?.beganInReasoning === true);
    return known;
  }
  return {
    async learn({ beganInReasoning = false, finishReason }: ModelResponse): Promise<void> {
      if (!(beganInReasoning || finishReason === "stop") || (await beginsInside()) === beganInReasoning) return;
      known = Promise.resolve(beganInReasoning);
      await cache.set(key, { text: "", beganInReasoning });
    },
    read: async (answer: ModelResponse) =>
      answer.finishReason === "length" && (await beginsInside()) ? cutOffInReasoning(answer) : answer,
  };
}

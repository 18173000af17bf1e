import { createHash } from "node:crypto";
import {
  type AnswerCache,
  canonicalJson,
  failureIn,
  fieldOrderOf,
  type Model,
  type ModelRequest,
  type ModelResponse,
} from "@x/core";
import { withoutReasoning } from "../reasoning.js";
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

/**
 * Answers from `cache` where it can, and lets identical requests in flight share one call. Streams pass it by. A reply
 * that is no answer is not kept, since what mends it (a server's limit, a filter's setting) is no part of the key.
 */
export function withCache(model: Model, { cache, metered, isOutdated, onHit }: CacheOptions): Model {
  const share = shareCalls<ModelResponse>();

  async function find(key: string, request: ModelRequest): Promise<ModelResponse | undefined> {
    const stored = await cache.get(key);
    if (!stored) return undefined;
    // A stored latency may have been measured while the wall clock was set back.
    const { latencyMs = 0, ...untimed } = stored;
    const answer = withoutReasoning(latencyMs < 0 ? untimed : stored);
    return failureIn(answer) || (await isOutdated(request, answer)) ? undefined : answer;
  }

  return {
    ...model,
    async generate(request, options) {
      const key = cacheKey(model, request);
      // An answer that the budget cut is kept apart, so that a later run without that budget gets a whole one.
      const cutKey = metered && request.settings?.maxTokens === undefined ? `${key}-cut` : undefined;
      let called = false;
      const findOrCall = async (signal?: AbortSignal) => {
        const stored = (await find(key, request)) ?? (cutKey && (await find(cutKey, request)));
        if (stored) return stored;
        called = true;
        const response = await model.generate(request, { ...options, signal });
        if (!failureIn(response))
          await cache.set(cutKey && response.finishReason === "length" ? cutKey : key, response);
        return response;
      };
      const response = await share(key, findOrCall, options?.signal);
      if (called) return response;
      const hit = { ...response, cached: true };
      onHit(hit);
      return hit;
    },
  };
}

import type { Model, ModelRequest } from "@x/core";
import { type BackoffOptions, backOff } from "./backoff.js";
import { createGate } from "./gate.js";
import { paceOf } from "./pace.js";
import { type PaceOptions, pacedCall } from "./paced-call.js";

export interface RetryOptions extends BackoffOptions {
  /**
   * For batch work: calls share one pace with all others to their provider, and wait through rate limits and outages.
   * Without it, as for a waiting user, a call goes at once and has only its retries.
   */
  readonly paced?: PaceOptions;
}

interface Retrying extends RetryOptions {
  /** The model whose provider sets the pace. */
  readonly provider?: { readonly endpoint?: string };
  readonly madeAt?: number;
  readonly probe?: () => Promise<unknown>;
}

/** Runs `attempt` until it succeeds, fails for good or has used up its retries. */
export async function retrying<T>(attempt: () => Promise<T>, options: Retrying, signal?: AbortSignal): Promise<T> {
  const { paced, provider, retries, madeAt = performance.now() } = options;
  if (paced && provider && retries !== 0) {
    return pacedCall(attempt, { ...options, ...paced, pace: paceOf(provider), madeAt, signal });
  }
  for (let retried = 0; ; retried++) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      await backOff(error, retried, options, signal);
    }
  }
}

const greeting: ModelRequest = { messages: [{ role: "user", content: "Hello" }], settings: { maxTokens: 16 } };

/** Runs at most `concurrency` calls at once, each with its retries. Streams have a reader waiting, and are not paced. */
export function withRetries(model: Model, retry: Retrying & { readonly concurrency: number }): Model {
  const gate = createGate(retry.concurrency);
  /** Sent to tell an outage from a request that always fails, where no other call shows which it is. */
  let harmless = greeting;
  const { stream } = model;
  return {
    ...model,
    concurrency: retry.concurrency,
    async generate(request, options) {
      const madeAt = performance.now();
      await gate.enter(options?.signal);
      try {
        const call = retry.paced ? { ...retry, madeAt, probe: () => model.generate(harmless, options) } : retry;
        const response = await retrying(() => model.generate(request, options), call, options?.signal);
        if (retry.paced) harmless = request;
        return response;
      } finally {
        gate.leave();
      }
    },
    stream:
      stream &&
      async function* (request, options) {
        await gate.enter(options?.signal);
        try {
          for (let retried = 0, begun = false; ; retried++) {
            options?.signal?.throwIfAborted();
            try {
              for await (const part of stream(request, options)) {
                begun = true;
                yield part;
              }
              return;
            } catch (error) {
              // Text that the reader has seen cannot be taken back.
              if (begun) throw error;
              await backOff(error, retried, retry, options?.signal);
            }
          }
        } finally {
          gate.leave();
        }
      },
  };
}

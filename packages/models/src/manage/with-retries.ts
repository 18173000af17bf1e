import { setTimeout as delay } from "node:timers/promises";
import { type Clock, isWhetstoneError, type Model, type Random, WhetstoneError } from "@x/core";
import { untilAborted } from "./abort.js";

export interface RetryOptions {
  /** How many more attempts follow a failure that may pass. Default 3. */
  readonly retries?: number;
  readonly clock?: Clock;
  readonly random?: Random;
  readonly sleep?: (ms: number, signal?: AbortSignal) => Promise<void>;
}

/** What is known of a failure that may pass. */
export interface Transient {
  /** Nothing listens at the address, which waiting seldom mends. */
  readonly refused?: boolean;
  /** The HTTP status of the reply, where there was one. */
  readonly status?: number;
  /** The answer began and broke off, so the provider may charge for it. */
  readonly billed?: boolean;
  readonly retryAfter?: string;
  readonly retryAfterMs?: string;
}

const longestRetryAfterMs = 120_000;
const longestBackoffMs = 30_000;
const mostRetriesWhenRefused = 3;

const transients = new WeakMap<WhetstoneError, Transient>();

/** Marks `error` as worth another attempt. Timeouts and unreachable servers are so without a mark. */
export function markTransient(error: WhetstoneError, details: Transient = {}): WhetstoneError {
  transients.set(error, details);
  return error;
}

/** Runs `attempt` until it succeeds, fails for good or has used up its retries. */
export async function retrying<T>(attempt: () => Promise<T>, options: RetryOptions, signal?: AbortSignal): Promise<T> {
  for (let retried = 0; ; retried++) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      await waitOrThrow(error, retried, options, signal);
    }
  }
}

export function withRetries(model: Model, retry: RetryOptions): Model {
  const { stream } = model;
  return {
    ...model,
    generate: (request, options) => retrying(() => model.generate(request, options), retry, options?.signal),
    stream:
      stream &&
      async function* (request, options) {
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
            await waitOrThrow(error, retried, retry, options?.signal);
          }
        }
      },
  };
}

async function waitOrThrow(error: unknown, retried: number, options: RetryOptions, signal?: AbortSignal) {
  const { retries = 3, clock = Date.now, random = Math.random, sleep = realSleep } = options;
  signal?.throwIfAborted();
  if (!isWhetstoneError(error)) throw error;
  const byCode = error.code === "MODEL_TIMEOUT" || error.code === "MODEL_UNREACHABLE";
  const transient = transients.get(error) ?? (byCode ? {} : undefined);
  if (!transient || retried >= Math.min(retries, transient.refused ? mostRetriesWhenRefused : Infinity)) throw error;

  const asked = askedWait(transient, clock);
  if (asked > longestRetryAfterMs) {
    const waits = `${Math.ceil(asked / 1000)} s, and the longest wait is ${longestRetryAfterMs / 1000} s`;
    throw new WhetstoneError(error.code, `${error.problem} It asks for a pause of ${waits}.`, {
      hint: "Try again later.",
    });
  }
  const backoff = Math.min(longestBackoffMs, (transient.refused ? 200 : 1000) * 2 ** retried);
  // Jitter comes on top of a stated wait too, or all the calls that were refused together would return together.
  const wait = Math.max(asked, backoff / 2) + (random() * backoff) / 2;
  await untilAborted(sleep(wait, signal), signal);
}

/** The milliseconds that the server asked for, or 0. */
function askedWait({ retryAfter = "", retryAfterMs = "" }: Transient, clock: Clock): number {
  const number = /^\d+(\.\d+)?$/;
  if (number.test(retryAfterMs)) return Number(retryAfterMs);
  if (number.test(retryAfter)) return Number(retryAfter) * 1000;
  return Math.max(0, Date.parse(retryAfter) - clock()) || 0;
}

function realSleep(ms: number, signal?: AbortSignal): Promise<void> {
  // A signal of its own keeps the listeners of many sleepers off the one that they share.
  const controller = new AbortController();
  return untilAborted(delay(ms, undefined, { signal: controller.signal }), signal).finally(() => controller.abort());
}

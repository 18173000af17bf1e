import { type Clock, isWhetstoneError, type Random, untilAborted, WhetstoneError } from "@x/core";
import { askedWait, transientOf } from "./transient.js";

export interface BackoffOptions {
  /** How many more attempts follow a failure that may pass. Default 3. */
  readonly retries?: number;
  /** Only for a `Retry-After` that names a date. Durations come from the process's steady clock. */
  readonly clock?: Clock;
  readonly random?: Random;
  /** Waits between two attempts at one call. */
  readonly sleep?: (ms: number, signal?: AbortSignal) => Promise<void>;
}

export const defaultRetries = 3;
export const longestRetryAfterMs = 120_000;
const longestBackoffMs = 30_000;
const mostRetriesWhenRefused = 3;

/** Waits for the next attempt at a call that has had `retried` retries, or throws `error` if none is due. */
export async function backOff(error: unknown, retried: number, options: BackoffOptions, signal?: AbortSignal) {
  const { retries = defaultRetries, clock, random = Math.random, sleep = realSleep } = options;
  signal?.throwIfAborted();
  const transient = transientOf(error);
  if (!transient || !isWhetstoneError(error)) throw error;
  if (retried >= Math.min(retries, transient.refused ? mostRetriesWhenRefused : Infinity)) throw error;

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

export function realSleep(ms: number, signal?: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout;
  const slept = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return untilAborted(slept, signal).finally(() => clearTimeout(timer));
}

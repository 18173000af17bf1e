import { type Clock, isWhetstoneError, type WhetstoneError } from "@x/core";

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

const transients = new WeakMap<WhetstoneError, Transient>();

/** Marks `error` as worth another attempt. Timeouts and unreachable servers are so without a mark. */
export function markTransient(error: WhetstoneError, details: Transient = {}): WhetstoneError {
  transients.set(error, details);
  return error;
}

/** Undefined for a failure that another attempt would not mend. */
export function transientOf(error: unknown): Transient | undefined {
  if (!isWhetstoneError(error)) return undefined;
  // The provider may have finished an answer for which we stopped waiting.
  if (error.code === "MODEL_TIMEOUT") return transients.get(error) ?? { billed: true };
  return transients.get(error) ?? (error.code === "MODEL_UNREACHABLE" ? {} : undefined);
}

/** Whether the request was turned away for now, at no charge. */
export function wasTurnedAway(error: unknown): boolean {
  const transient = transientOf(error);
  return transient !== undefined && !transient.billed;
}

/** The milliseconds that the server asked for, or 0. */
export function askedWait({ retryAfter = "", retryAfterMs = "" }: Transient, clock: Clock = Date.now): number {
  const number = /^\d+(\.\d+)?$/;
  if (number.test(retryAfterMs)) return Number(retryAfterMs);
  if (number.test(retryAfter)) return Number(retryAfter) * 1000;
  return Math.max(0, Date.parse(retryAfter) - clock()) || 0;
}

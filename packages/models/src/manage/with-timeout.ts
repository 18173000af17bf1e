import { type Model, onAbort, WhetstoneError } from "@x/core";
import { type Named, nameOf } from "../name-of.js";

export const defaultTimeoutMs = 120_000;

/** Node fires a longer timer at once. */
const longestTimerMs = 2 ** 31 - 1;

interface Deadline {
  readonly model: Named;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
}

/** Aborts `work` at the deadline or on the signal, and rejects then even if the work takes no notice. */
export function withinDeadline<T>(
  work: (signal: AbortSignal) => Promise<T>,
  { model, timeoutMs, signal }: Deadline,
  controller = new AbortController(),
): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  let unwatch: (() => void) | undefined;
  return new Promise<T>((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = (reason: unknown) => {
      reject(reason);
      controller.abort(reason);
    };
    const expire = () =>
      stop(
        new WhetstoneError("MODEL_TIMEOUT", `${nameOf(model)} did not answer within ${timeoutMs / 1000} s.`, {
          hint: "Allow a longer timeout, or run fewer calls at once.",
        }),
      );
    timer = setTimeout(expire, Math.min(timeoutMs, longestTimerMs));
    unwatch = onAbort(signal, () => stop(signal?.reason));
    work(controller.signal).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    unwatch?.();
  });
}

/** Gives each call `timeoutMs` to answer, and a stream as long for each of its parts. */
export function withTimeout(model: Model, timeoutMs: number): Model {
  const { stream } = model;
  return {
    ...model,
    generate: (request, options) =>
      withinDeadline((signal) => model.generate(request, { ...options, signal }), {
        model,
        timeoutMs,
        signal: options?.signal,
      }),
    stream:
      stream &&
      async function* (request, options = {}) {
        const { signal } = options;
        const controller = new AbortController();
        const parts = stream(request, { ...options, signal: controller.signal })[Symbol.asyncIterator]();
        const unwatch = onAbort(signal, () => controller.abort(signal?.reason));
        try {
          for (;;) {
            const next = await withinDeadline(() => parts.next(), { model, timeoutMs, signal }, controller);
            if (next.done) return;
            yield next.value;
          }
        } finally {
          unwatch();
          controller.abort();
          // Not awaited, as a stream that is stuck would never return. It has no reader left to report to.
          parts.return?.().catch(() => {});
        }
      },
  };
}

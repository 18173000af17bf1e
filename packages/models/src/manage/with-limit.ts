import type { Model } from "@x/core";
import { onAbort } from "./abort.js";

/** Runs at most `concurrency` calls at once; the others wait in order of arrival. */
export function withLimit(model: Model, concurrency: number): Model {
  const queue = new Set<() => void>();
  let running = 0;

  function enter(signal?: AbortSignal): Promise<void> | undefined {
    signal?.throwIfAborted();
    if (running < concurrency) {
      running++;
      return;
    }
    return new Promise((resolve, reject) => {
      const admit = () => {
        unwatch();
        resolve();
      };
      const unwatch = onAbort(signal, () => {
        queue.delete(admit);
        reject(signal?.reason);
      });
      queue.add(admit);
    });
  }

  function leave(): void {
    const [next] = queue;
    if (next) {
      queue.delete(next);
      next();
    } else running--;
  }

  const { stream } = model;
  return {
    ...model,
    concurrency,
    async generate(request, options) {
      await enter(options?.signal);
      try {
        return await model.generate(request, options);
      } finally {
        leave();
      }
    },
    stream:
      stream &&
      async function* (request, options) {
        await enter(options?.signal);
        try {
          yield* stream(request, options);
        } finally {
          leave();
        }
      },
  };
}

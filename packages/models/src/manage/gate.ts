import { onAbort } from "@x/core";

/** Lets a number of callers in at once. The others wait in order of arrival. */
export interface Gate {
  enter(signal?: AbortSignal): Promise<void> | undefined;
  leave(): void;
}

export function createGate(places: number): Gate {
  const queue = new Set<() => void>();
  let inside = 0;
  return {
    enter(signal) {
      signal?.throwIfAborted();
      if (inside < places) {
        inside++;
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
    },
    leave() {
      const [next] = queue;
      if (next) {
        queue.delete(next);
        next();
      } else inside--;
    },
  };
}

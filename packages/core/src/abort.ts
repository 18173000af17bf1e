const watchers = new WeakMap<AbortSignal, Set<() => void>>();

function notify(this: AbortSignal): void {
  for (const watcher of watchers.get(this) ?? []) watcher();
}

/**
 * Calls `watcher` when `signal` aborts, until the returned function is called. All watchers of a signal share one
 * listener, because a run hands one signal to many calls and Node warns of a leak from the eleventh listener on.
 */
export function onAbort(signal: AbortSignal | undefined, watcher: () => void): () => void {
  if (!signal) return () => {};
  const all = watchers.get(signal) ?? new Set();
  if (all.size === 0) {
    watchers.set(signal, all);
    signal.addEventListener("abort", notify);
  }
  all.add(watcher);
  return () => {
    if (all.delete(watcher) && all.size === 0) signal.removeEventListener("abort", notify);
  };
}

/** Settles like `work`, or rejects as soon as `signal` aborts, whether or not the work heeds it. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    work.then(resolve, reject).finally(onAbort(signal, () => reject(signal.reason)));
  });
}

/** Whether a call ended with this because its caller stopped it. These are the names that `fetch` and the SDKs give. */
export function isStop(error: unknown): boolean {
  return (
    error instanceof Error && [error.name, error.constructor.name].some((name) => /^(APIUser)?AbortError$/.test(name))
  );
}

/** Taken now, so that a test's fake timers cannot hold work up. */
const later: (work: () => void) => unknown = Object(globalThis).setImmediate ?? setTimeout;
const longestMs = 8;

/** When the first call came since the event loop last had its turn. */
let busySince: number | undefined;

/**
 * Await it between the steps of long work. Steps that never wait for anything real, such as reads of SQLite, would
 * otherwise keep the process from its requests until the last of them.
 */
export function breathe(): Promise<void> | undefined {
  if (busySince === undefined) {
    busySince = performance.now();
    later(() => {
      busySince = undefined;
    });
  }
  return performance.now() - busySince < longestMs ? undefined : new Promise((resolve) => later(resolve));
}

const links = new WeakMap<AbortSignal, Set<AbortController>>();

/**
 * A signal that aborts with `outer` or on `stop`, which also unlinks it. All links of a signal share one listener,
 * since Node warns from the eleventh.
 */
export function linkedController(outer: AbortSignal | undefined): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  if (outer?.aborted) controller.abort(outer.reason);
  const siblings = outer && linksOf(outer).add(controller);
  return {
    signal: controller.signal,
    stop() {
      siblings?.delete(controller);
      controller.abort(stopped);
    },
  };
}

// Shared, because making an error for each finished call costs more than a node does.
const stopped = new DOMException("The search no longer needs this.", "AbortError");

function linksOf(signal: AbortSignal): Set<AbortController> {
  const known = links.get(signal);
  if (known) return known;
  const controllers = new Set<AbortController>();
  links.set(signal, controllers);
  const abortAll = () => {
    for (const controller of controllers) controller.abort(signal.reason);
  };
  signal.addEventListener("abort", abortAll, { once: true });
  return controllers;
}

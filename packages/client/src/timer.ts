interface Host {
  process?: Partial<Record<"once" | "off", (event: "beforeExit", listener: () => void) => void>>;
}

const atExit = new Set<() => void>();

function onExit(): void {
  for (const work of [...atExit]) work();
}

/**
 * Runs `work` after `ms`, without keeping a process alive for it: where the process is about to end first, `last`
 * runs in its place. A runtime with plain web timers only waits. Returns a function that cancels both.
 */
export function later(ms: number, work: () => void, last: () => void): () => void {
  const { process } = globalThis as Host;
  const timer = setTimeout(() => cancel(work), Math.min(ms, 2 ** 31 - 1));
  const leave = () => cancel(last);
  function cancel(instead?: () => void): void {
    clearTimeout(timer);
    if (atExit.delete(leave) && atExit.size === 0) process?.off?.("beforeExit", onExit);
    instead?.();
  }
  if (typeof timer === "object" && process?.once) {
    (timer as { unref?(): void }).unref?.();
    if (atExit.size === 0) process.once("beforeExit", onExit);
    atExit.add(leave);
  }
  return () => cancel();
}

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

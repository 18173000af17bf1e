/** The longest that a process is held up at its end, to save what it has queued. */
const exitWaitMs = 2000;

/** It must do its work before it returns. `isFinal` is false where the host has a handler of its own, and may go on. */
type Save = (options: { waitMs: number; isFinal: boolean }) => void;

interface NodeProcess {
  readonly pid: number;
  prependListener(event: string, listener: () => void): unknown;
  on(event: string, listener: () => void): unknown;
  off(event: string, listener: () => void): unknown;
  listeners(event: string): object[];
  kill(pid: number, signal: string): unknown;
}

const host = (globalThis as { process?: Partial<NodeProcess> }).process;
const node = host?.prependListener && host.kill ? (host as NodeProcess) : undefined;

/** A signal that comes just as its listener is removed is lost, so listeners do not come and go with each batch. */
const lingerMs = 5000;
/** Marks the listeners of every copy of this module. */
const ours = Symbol.for("whetstone.process-end");

const saves = new Set<Save>();
const listeners = new Map<string, () => void>();
let idle: ReturnType<typeof setTimeout> | undefined;

function saveAll(isFinal: boolean): void {
  const deadline = performance.now() + exitWaitMs;
  for (const save of [...saves]) save({ waitMs: Math.max(1, Math.ceil(deadline - performance.now())), isFinal });
}

function stopListening(event: string): void {
  const listener = listeners.get(event);
  if (listener) node?.off(event, listener);
  listeners.delete(event);
}

/** Steps aside before the host's listeners run, so that they, and Node itself, act as if this one had never been there. */
function onSignal(signal: string): void {
  const isFinal = node?.listeners(signal).every((listener) => ours in listener) ?? true;
  stopListening(signal);
  saveAll(isFinal);
  if (node?.listeners(signal).length === 0) node.kill(node.pid, signal);
  else unref(setTimeout(() => saves.size > 0 && listen(), 0));
}

function listen(): void {
  for (const event of ["exit", "SIGTERM", "SIGINT"].filter((each) => !listeners.has(each))) {
    const listener = Object.assign(() => (event === "exit" ? saveAll(true) : onSignal(event)), { [ours]: true });
    listeners.set(event, listener);
    node?.[event === "exit" ? "on" : "prependListener"](event, listener);
  }
}

function unref<T>(timer: T): T {
  (timer as { unref?(): void }).unref?.();
  return timer;
}

/**
 * While `isNeeded`, has `save` run when a Node process ends by `process.exit`, an uncaught error, SIGTERM or SIGINT.
 * The process then ends as it would have. In other runtimes this does nothing.
 */
export function saveAtExit(save: Save, isNeeded: boolean): void {
  if (!node || (isNeeded ? saves.has(save) && listeners.size === 3 : !saves.has(save))) return;
  clearTimeout(idle);
  if (isNeeded) {
    saves.add(save);
    listen();
  } else if (saves.delete(save) && saves.size === 0) {
    idle = unref(setTimeout(() => [...listeners.keys()].forEach(stopListening), lingerMs));
  }
}

const waiting = new Set<() => void>();

function runAll(): void {
  const all = [...waiting];
  waiting.clear();
  for (const work of all) work();
}

/** Runs `work` once when the process has nothing left to do. One listener serves any number of facades. */
export function atExit(work: () => void): void {
  if (waiting.size === 0) process.once("beforeExit", runAll);
  waiting.add(work);
}

export function notAtExit(work: () => void): void {
  if (waiting.delete(work) && waiting.size === 0) process.off("beforeExit", runAll);
}

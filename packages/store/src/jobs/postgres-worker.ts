import { setTimeout as sleep } from "node:timers/promises";
import type { JobHandler, WorkOptions } from "@x/core";
import type { Claim, Queue } from "./boss-queue.js";
import { report } from "./rules.js";
import type { Timing } from "./timing.js";

const pollMs = { least: 20, most: 500 };

export function startWorker(
  queue: Queue,
  handlers: Readonly<Record<string, JobHandler>>,
  { concurrency, onError }: WorkOptions,
  { heartbeatMs }: Timing,
) {
  const running = new Map<Claim, { readonly abort: AbortController; readonly ended: Promise<void> }>();
  const types = Object.keys(handlers);
  const finished = new AbortController();
  let napping = new AbortController();
  let stopping = false;
  let troubled = false;
  const wake = () => napping.abort();
  const pause = (ms: number, { signal }: AbortController) => sleep(ms, undefined, { signal }).catch(() => {});

  /** Says whether `step` succeeded. An outage is reported once, and not at every poll. */
  async function attempt(step: () => Promise<unknown>): Promise<boolean> {
    try {
      await step();
      troubled = false;
    } catch (error) {
      if (!troubled) report(onError, error);
      troubled = true;
    }
    return !troubled;
  }

  async function run(claim: Claim, signal: AbortSignal): Promise<void> {
    let settle: (claim: Claim) => Promise<unknown> = queue.done;
    try {
      signal.throwIfAborted();
      await handlers[claim.type]?.(claim.payload, { signal });
    } catch (error) {
      settle = signal.aborted ? queue.handBack : queue.failed;
      if (!signal.aborted) report(onError, error);
    }
    // Each of the three can be repeated. A worker that stops during an outage leaves the lease to run out.
    while (!(await attempt(() => settle(claim))) && !stopping) await sleep(pollMs.most);
  }

  function begin(claim: Claim): void {
    const abort = new AbortController();
    if (stopping) abort.abort();
    const ended = Promise.resolve()
      .then(() => run(claim, abort.signal))
      .finally(() => {
        running.delete(claim);
        wake();
      });
    running.set(claim, { abort, ended });
  }

  async function poll(): Promise<void> {
    for (let wait = pollMs.least; !stopping; wait = Math.min(wait * 2, pollMs.most)) {
      napping = new AbortController();
      for (const type of [...types]) {
        if (stopping || running.size >= concurrency) break;
        await attempt(async () => {
          const claims = await queue.take(type, concurrency - running.size);
          if (claims.length === 0) return;
          claims.forEach(begin);
          wait = pollMs.least;
          // It goes to the back, so that a long queue of one type starves no other.
          types.push(...types.splice(types.indexOf(type), 1));
        });
      }
      await pause(wait, napping);
    }
  }

  async function beat(): Promise<void> {
    while (!finished.signal.aborted) {
      await attempt(async () => {
        for (const lost of await queue.renew([...running.keys()])) running.get(lost)?.abort.abort();
        await queue.sweep();
      });
      await pause(heartbeatMs, finished);
    }
  }

  const [polling, beating] = [poll(), beat()];
  return {
    wake,
    async stop(): Promise<void> {
      stopping = true;
      wake();
      for (const { abort } of running.values()) abort.abort();
      await polling;
      await Promise.all([...running.values()].map(({ ended }) => ended));
      finished.abort();
      await beating;
    },
  };
}

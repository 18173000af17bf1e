import type { Job, Jobs } from "@x/core";
import { checkConcurrency, mostAttempts, report } from "./rules.js";

/** A queue inside this process. */
export function localJobs(): Jobs {
  const waiting: (Job & { readonly attempt: number })[] = [];
  const workers = new Set<() => void>();

  function enqueue(job: Job, attempt: number): void {
    waiting.push({ ...job, attempt });
  }

  const isTwin = ({ type, key }: Job, job: Job) => key === job.key && type === job.type;
  function wakeAll(): void {
    for (const wake of workers) wake();
  }

  return {
    shared: false,
    async add(jobs) {
      // Copied, so that a handler gets what it would from a shared queue.
      for (const job of JSON.parse(JSON.stringify(jobs)) as Job[]) {
        if (job.key === undefined || !waiting.some((other) => isTwin(other, job))) enqueue(job, 1);
      }
      wakeAll();
    },
    async work(handlers, { concurrency, onError }) {
      checkConcurrency(concurrency);
      const stopping = new AbortController();
      const { signal } = stopping;
      const running = new Set<Promise<void>>();
      function wake(): void {
        while (running.size < concurrency && !signal.aborted) {
          const at = waiting.findIndex(({ type }) => Object.hasOwn(handlers, type));
          const [job] = at < 0 ? [] : waiting.splice(at, 1);
          if (!job) return;
          const run: Promise<void> = Promise.resolve()
            .then(() => handlers[job.type]?.(job.payload, { signal }))
            .catch((error) => {
              if (signal.aborted) return enqueue(job, job.attempt);
              if (job.attempt < mostAttempts) enqueue(job, job.attempt + 1);
              report(onError, error);
            })
            .finally(() => {
              running.delete(run);
              wakeAll();
            });
          running.add(run);
        }
      }
      workers.add(wake);
      wake();
      return {
        async stop() {
          workers.delete(wake);
          stopping.abort();
          await Promise.all(running);
        },
      };
    },
  };
}

import type { Job, Jobs } from "@x/core";

const mostAttempts = 3;

/** A queue inside this process. */
export function localJobs(): Jobs {
  const waiting: (Job & { readonly attempt: number })[] = [];
  const workers = new Set<() => void>();

  function enqueue(job: Job, attempt: number): void {
    if (job.key !== undefined && waiting.some(({ key }) => key === job.key)) return;
    waiting.push({ ...job, attempt });
    for (const wake of workers) wake();
  }

  return {
    shared: false,
    async add(jobs) {
      for (const job of jobs) enqueue(job, 1);
    },
    async work(handlers, { concurrency, onError }) {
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
              onError?.(error);
              if (job.attempt < mostAttempts) enqueue(job, job.attempt + 1);
            })
            .finally(() => {
              running.delete(run);
              wake();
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

import { type Jobs, WhetstoneError } from "@x/core";
import type { Address } from "../postgres/address.js";
import { openPool } from "../postgres/pool.js";
import type { Queue } from "./boss-queue.js";
import { startWorker } from "./postgres-worker.js";
import { checkConcurrency } from "./rules.js";
import { defaultTiming } from "./timing.js";

/** A queue that processes share. It loads, connects and makes its schema only when it is first used. */
export function postgresJobs(address: Address, timing = defaultTiming) {
  // Connections of its own, so that a busy store delays no heartbeat.
  const pool = openPool({ ...address, poolSize: Math.min(address.poolSize, 3) });
  const workers = new Set<ReturnType<typeof startWorker>>();
  const calls = new Set<Promise<unknown>>();
  let opening: Promise<Queue> | undefined;
  let closed = false;

  async function open(): Promise<Queue> {
    try {
      const { openQueue } = await import("./boss-queue.js");
      return await openQueue(pool, `${address.schema}_jobs`, timing);
    } catch (error) {
      opening = undefined;
      throw error;
    }
  }

  async function withQueue<T>(use: (queue: Queue) => T | Promise<T>): Promise<T> {
    if (closed) throw new WhetstoneError("STORE_FAILED", "The store is closed.", { place: { file: address.shown } });
    opening ??= open();
    const call = opening.then(use);
    calls.add(call);
    return call.finally(() => calls.delete(call));
  }

  const jobs: Jobs = {
    shared: true,
    async add(added) {
      if (added.length > 0) await withQueue((queue) => queue.add(added));
      for (const { wake } of workers) wake();
    },
    async work(handlers, options) {
      checkConcurrency(options.concurrency);
      return withQueue((queue) => {
        const worker = startWorker(queue, handlers, options, timing);
        workers.add(worker);
        return { stop: () => worker.stop().finally(() => workers.delete(worker)) };
      });
    },
  };

  async function closeJobs(): Promise<void> {
    closed = true;
    await Promise.allSettled(calls);
    await Promise.all([...workers].map(({ stop }) => stop()));
    await pool.close();
  }

  async function jobsProblem(): Promise<string | undefined> {
    const schema = `${address.schema}_jobs`;
    const { count } = await pool.briefly(({ query }) =>
      query(
        `select where has_database_privilege(current_database(), 'create')
           or exists (select from pg_namespace where nspname = $1 and has_schema_privilege(oid, 'usage'))`,
        [schema],
      ),
    );
    return count > 0
      ? undefined
      : `No run can be queued: the user needs the schema "${schema}", or CREATE on the database.`;
  }
  return { jobs, closeJobs, jobsProblem };
}

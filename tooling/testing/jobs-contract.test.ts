import { once } from "node:events";
import type { JobHandler, Jobs } from "@x/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { quickJobs, startJobWorker } from "./jobs-workers.js";
import { hasPostgres } from "./postgres.js";
import { locations, postgres, testStore } from "./store-locations.js";

const until = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000, interval: 10 });
const job = (payload: unknown, key?: string, type = "a") => ({ type, payload, key });
const tillAborted = (signal: AbortSignal) => once(signal, "abort").then(() => signal.throwIfAborted());

/** A worker of the type "a" that notes each payload as its run begins. */
async function work(jobs: Jobs, handler: JobHandler = async () => {}, concurrency = 1) {
  const [seen, errors] = [[] as unknown[], [] as unknown[]];
  const a: JobHandler = (payload, options) => {
    seen.push(payload);
    return handler(payload, options);
  };
  const { stop } = await jobs.work({ a }, { concurrency, onError: (error) => errors.push(error) });
  onTestFinished(stop);
  return { seen, errors, stop, reaches: (expected: unknown[]) => until(() => expect(seen).toEqual(expected)) };
}

function shared(url: string, leaseSeconds?: number): Jobs {
  const { jobs, closeJobs } = quickJobs(url, leaseSeconds);
  onTestFinished(closeJobs);
  return jobs;
}

describe.each(locations)("%s", (name, locate) => {
  const open = async () => (await testStore(await locate())).jobs;

  test("jobs run in order with their payloads, and wait for a worker of their type", async () => {
    const jobs = await open();
    expect(jobs.shared).toBe(name === "PostgreSQL");
    await expect(jobs.work({}, { concurrency: 0 })).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
    const payloads = [{ z: "\0 \ud800", a: [0.1] }, null, "text", 0, [1]];
    await jobs.add([job("other", undefined, "b"), ...payloads.map((payload) => job(payload))]);
    await jobs.add([]);
    await (await work(jobs)).reaches(payloads);
    const b = vi.fn(async (_: unknown) => {});
    onTestFinished((await jobs.work({ b }, { concurrency: 1 })).stop);
    await until(() => expect(b.mock.calls.map(([payload]) => payload)).toEqual(["other"]));
  });

  test("a key holds off its like only while its job waits", async () => {
    const jobs = await open();
    await jobs.add([job(0, "k", "b"), job(1, "k"), job(2, "k")]);
    await jobs.add([job(3, "k"), job(4, "")]);
    const worker = await work(jobs, async (payload) => {
      if (payload === 1) await jobs.add([job(5, "k"), job(6, "k"), job(7)]);
    });
    await worker.reaches([1, 4, 5, 7]);
  });

  test("workers share the jobs, each within its concurrency, and run each once", async () => {
    const jobs = await open();
    const gate = new AbortController();
    const held = async () => void (gate.signal.aborted || (await once(gate.signal, "abort")));
    const workers = [await work(jobs, held, 2), await work(jobs, held, 3)];
    const all = Array.from({ length: 50 }, (_, at) => at);
    await jobs.add(all.map((at) => job(at)));
    await until(() => expect(workers.map(({ seen }) => seen.length)).toEqual([2, 3]));
    gate.abort();
    await until(() => expect(workers.flatMap(({ seen }) => seen).sort()).toEqual(all.sort()));
  });

  test("a job that throws is reported and gets five runs, and being stopped costs it none", async () => {
    const jobs = name === "PostgreSQL" ? shared(await locate()) : await open();
    await jobs.add([job("x")]);
    for (let round = 0; round < 6; round++) {
      const stopped = await work(jobs, (_, { signal }) => tillAborted(signal));
      await stopped.reaches(["x"]);
      await stopped.stop();
      expect(stopped.errors).toEqual([]);
    }
    const failing = await work(jobs, (payload) => Promise.reject(payload));
    await until(() => expect(failing.errors).toEqual(Array(5).fill("x")));
    await failing.stop();
    await jobs.add([job("last")]);
    await (await work(jobs)).reaches(["last"]);
  });
});

describe.skipIf(!hasPostgres)("PostgreSQL's workers", () => {
  async function start() {
    const server = await postgres();
    const url = await server.newDatabase();
    return { ...server, url, sql: (text: string) => server.sql(url, text) };
  }

  test("a job stays with a live worker past its lease, and leaves a killed one, which printed nothing", async () => {
    const { url, sql } = await start();
    const [jobs, child] = [shared(url, 3), startJobWorker(url, "quick")];
    onTestFinished(child.kill);
    await jobs.add([job("x")]);
    expect(await child.firstLine).toBe('{"payload":"x","signalListeners":0}');
    const heir = await work(jobs);
    const renewed = "select started_on > created_on + 1.5 * expire_in from whetstone_store_jobs.job";
    await until(async () => expect(await sql(renewed)).toBe("t"));
    expect(heir.seen).toEqual([]);
    child.kill();
    await heir.reaches(["x"]);
  });

  test("a worker that lost its lease is aborted, and cannot disturb the next run", async () => {
    const { url, sql } = await start();
    const jobs = shared(url);
    await jobs.add([job("x")]);
    const aborted = vi.fn(() => Promise.reject(new Error("late")));
    const worker = await work(jobs, (_, { signal }) => once(signal, "abort").then(aborted));
    await worker.reaches(["x"]);
    await sql("update whetstone_store_jobs.job set retry_count = 1");
    await until(() => expect(aborted).toHaveBeenCalled());
    await worker.stop();
    expect(await sql("select state from whetstone_store_jobs.job")).toBe("active");
  });

  test("a worker outlives a crash of the server, and settles the job that it ended meanwhile", async () => {
    const { url, sql, restart } = await start();
    const jobs = shared(url);
    const gate = new AbortController();
    const worker = await work(jobs, async (payload) => void (payload === 1 && (await once(gate.signal, "abort"))));
    await jobs.add([job(1), job(2)]);
    await worker.reaches([1]);
    async function whileDown() {
      gate.abort();
      await until(() => expect(worker.errors).toMatchObject([{ code: "STORE_FAILED" }]));
    }
    await restart({ hard: true, whileDown });
    await jobs.add([job(3)]);
    await until(async () => expect(await sql("select count(*) from whetstone_store_jobs.job")).toBe("0"));
    expect(worker.seen).toEqual([1, 2, 3]);
  });

  test("several stores can make the queue at once", async () => {
    const { url, sql } = await start();
    const types = ["a", "b", "c"];
    const add = (at: number) => shared(url).add(types.map((_, each) => job(at, "k", types[(at + each) % 3])));
    await Promise.all([0, 1, 2, 3, 4, 5].map(add));
    expect(await sql("select count(*) from whetstone_store_jobs.job")).toBe("3");
  });
});

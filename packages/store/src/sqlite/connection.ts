import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type Sqlite from "better-sqlite3";
import { driverFile } from "./driver.js";
import { codeOf } from "./failure.js";

/** A statement that is run once for each list of values. With no `runs`, it may be several statements. */
export interface Request {
  readonly sql: string;
  readonly runs?: readonly (readonly unknown[])[];
}

export interface Result {
  readonly rows: unknown[];
  readonly changes: number;
}

/** A connection to SQLite, on this thread or another. */
export type Connection = (request: Request) => Promise<Result>;

export const busyTimeoutMs = 30_000;

/** A thread gets this function as text, so it may use nothing from outside itself. */
function perform(driver: Sqlite.Database, prepared: Map<string, Sqlite.Statement>, { sql, runs }: Request): Result {
  if (!runs) {
    driver.exec(sql);
    return { rows: [], changes: 0 };
  }
  if (prepared.size > 200) prepared.clear();
  const statement = prepared.get(sql) ?? driver.prepare(sql);
  prepared.set(sql, statement);
  if (statement.reader) return { rows: statement.all(runs[0]), changes: 0 };
  let changes = 0;
  for (const values of runs) changes += statement.run(values).changes;
  return { rows: [], changes };
}

export function onThisThread(driver: Sqlite.Database): Connection {
  const prepared = new Map<string, Sqlite.Statement>();
  return async (request) => perform(driver, prepared, request);
}

// Its own wait for a lock is short, since a process cannot end while a thread is in that wait.
const program = `
const { parentPort, workerData } = require("node:worker_threads");
const prepared = new Map();
let driver;
parentPort.on("message", (request) => {
  if (!request) return driver?.close(), parentPort.close();
  try {
    driver ??= new (require(workerData.driver))(workerData.path, { timeout: 50, fileMustExist: true });
    parentPort.postMessage({ result: (${perform})(driver, prepared, request) });
  } catch ({ code, message }) {
    parentPort.postMessage({ error: { code, message } });
  }
});`;

/** A connection on a thread of its own, which starts with the first request and keeps no idle process alive. */
export function onOwnThread(path: string): { connection: Connection; close(): Promise<void> } {
  const waiting: { resolve(result: Result): void; reject(error: unknown): void }[] = [];
  let thread: Worker | undefined;

  function start(): Worker {
    const workerData = { path, driver: driverFile() };
    const started = new Worker(program, { eval: true, workerData, execArgv: [], env: {} });
    started.on("message", ({ result, error }: { result: Result; error?: Error }) => {
      const first = waiting.shift();
      if (waiting.length === 0 && thread) started.unref();
      if (error) first?.reject(Object.assign(new Error(error.message), error));
      else first?.resolve(result);
    });
    return started.on("error", (error) => {
      thread = undefined;
      for (const each of waiting.splice(0)) each.reject(error);
    });
  }

  return {
    connection: (request) =>
      new Promise((resolve, reject) => {
        thread ??= start();
        thread.postMessage(request);
        thread.ref();
        waiting.push({ resolve, reject });
      }),
    async close() {
      const ending = thread;
      thread = undefined;
      ending?.ref();
      ending?.postMessage(null);
      if (ending) await new Promise((resolve) => ending.once("exit", resolve));
    },
  };
}

/** Waits for another process's lock without holding up this one. */
export async function whenFree<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = performance.now() + busyTimeoutMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_BUSY") || performance.now() > deadline) throw error;
      await sleep(2);
    }
  }
}

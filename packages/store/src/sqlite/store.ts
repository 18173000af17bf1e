import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type AnswerCache, type Store, WhetstoneError } from "@x/core";
import Sqlite from "better-sqlite3";
import type { Database } from "../database.js";
import { sqlDocumentStore } from "../documents/document-store.js";
import { sqlFeedbackStore } from "../feedback/feedback-store.js";
import { localJobs } from "../jobs/local-jobs.js";
import { sqlLookLedger } from "../look-ledger.js";
import { migrations } from "../migrations.js";
import { sqlPromptStore } from "../prompt-store.js";
import { wellFormed } from "../text.js";
import { type StoreTools, storeTools } from "../transfer/transfer.js";
import { sqliteAtExit } from "./at-exit.js";
import { codeOf, noStore, storeFailure } from "./failure.js";
import { formatOf, holdsData, inspectBeforeOpening, migrate } from "./format.js";
import { sqliteQueries, sqliteWriter } from "./queries.js";
import { scrub } from "./scrub.js";
import { sqliteIntegrity, sqliteSnapshots } from "./snapshots.js";

const busyTimeoutMs = 30_000;

type Run = <T>(work: () => T | Promise<T>) => Promise<T>;

// One queue serves every store of the process. The driver waits for a lock by blocking the thread, so a second
// connection to a file would wait on a transaction that can never finish. The driver is synchronous: nothing is lost.
let queue: Promise<unknown> = Promise.resolve();

function inTurn<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  const result = queue.then(work).catch((error) => Promise.reject(storeFailure(error, file)));
  queue = result.catch(() => undefined);
  return result;
}

export async function openSqliteStore(file: string, create: boolean): Promise<Store & StoreTools> {
  const connection = await inTurn(file, () => connect(file, create));
  const db = sqliteQueries(connection);
  const run: Run = (work) =>
    inTurn(file, () => {
      if (!connection.open) throw new WhetstoneError("STORE_FAILED", "The store is closed.", { place: { file } });
      return work();
    });
  const { snapshot, afterSnapshots } = sqliteSnapshots(connection, run, file);
  const close = () => afterSnapshots(() => inTurn(file, () => void connection.close()));
  const writer = sqliteWriter(connection);
  const write: Database["write"] = (work) =>
    run(() =>
      transaction(connection, () => {
        formatOf(connection, file); // A newer release may have migrated the file since it was opened.
        return work(db, writer);
      }),
    );
  const database: Database = { read: (work) => run(() => work(db)), write, writeBeside: write };
  try {
    const answers = await run(async () => {
      const format = formatOf(connection, file);
      await useWriteAheadLog(connection);
      connection.exec("pragma foreign_keys = on; pragma synchronous = normal");
      if (format < migrations.length) await transaction(connection, () => migrate(connection, db, file));
      return answerCache(connection, run);
    });
    const feedback = sqlFeedbackStore(database, () => afterSnapshots(() => run(() => scrub(connection, file))));
    const tools = storeTools({ ...database, snapshot, integrity: sqliteIntegrity });
    const [prompts, looks, documents] = [sqlPromptStore(database), sqlLookLedger(database), sqlDocumentStore(database)];
    const addAtExit = sqliteAtExit(connection, busyTimeoutMs);
    return { prompts, answers, looks, feedback, documents, jobs: localJobs(), ...tools, addAtExit, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function connect(file: string, create: boolean): Sqlite.Database {
  // The driver trims the name, and the file that is inspected must be the one that it opens.
  const path = resolve(file.trim());
  if (!create && !holdsData(path)) throw noStore(file);
  if (file === ":memory:") return new Sqlite(file);
  inspectBeforeOpening(path, file, busyTimeoutMs);
  mkdirSync(dirname(path), { recursive: true });
  // It will hold what users wrote, so it is for its owner alone. SQLite gives its other files the same mode.
  if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: 0o600 });
  return new Sqlite(path, { timeout: busyTimeoutMs });
}

/** When two processes switch a new file at once, SQLite fails one of them without waiting out the busy timeout. */
async function useWriteAheadLog(connection: Sqlite.Database): Promise<void> {
  const deadline = performance.now() + busyTimeoutMs;
  for (;;) {
    try {
      connection.exec("pragma journal_mode = wal");
      return;
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_BUSY") || performance.now() > deadline) throw error;
      await sleep(10);
    }
  }
}

/** Flushed to disk, so it survives a power cut too. Cached answers, which can be made again, skip that cost. */
async function transaction<T>(connection: Sqlite.Database, work: () => Promise<T>): Promise<T> {
  try {
    connection.exec("pragma synchronous = full; begin immediate");
    const result = await work();
    connection.exec("commit");
    return result;
  } finally {
    if (connection.inTransaction) connection.exec("rollback");
    connection.exec("pragma synchronous = normal");
  }
}

/** Bypasses the query builder, which would compile and prepare its statement at every call. */
function answerCache(connection: Sqlite.Database, run: Run): AnswerCache {
  const select = connection.prepare<[unknown], string>("select response from answers where key = ?").pluck();
  const upsert = connection.prepare<[unknown, string]>(
    "insert into answers (key, response) values (?, ?) on conflict (key) do update set response = excluded.response",
  );
  return {
    get: (key) =>
      run(() => {
        const json = select.get(wellFormed(key));
        return json === undefined ? undefined : JSON.parse(json);
      }),
    set: (key, response) => run(() => void upsert.run(wellFormed(key), JSON.stringify(response))),
  };
}

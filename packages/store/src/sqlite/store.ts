import { type AnswerCache, breathe, type Store, WhetstoneError } from "@x/core";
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
import { connect, type Opened } from "./connect.js";
import { type Connection, onOwnThread, onThisThread, whenFree } from "./connection.js";
import { codeOf, isFull, storeFailure } from "./failure.js";
import { formatOf, migrate } from "./format.js";
import { sqliteQueries, sqliteWriter } from "./queries.js";
import { scrub } from "./scrub.js";
import { sqliteIntegrity, sqliteSnapshots } from "./snapshots.js";

/**
 * Short reads happen on this thread, where the write-ahead log keeps them from ever waiting for a writer. Writes, with
 * their locks and flushes, and long reads go one at a time to a thread of their own.
 */
export async function openSqliteStore(file: string, create: boolean): Promise<Store & StoreTools> {
  const { driver, isAlone, isReadOnly } = await prepared(file, create).catch((error) => {
    throw storeFailure(error, file);
  });
  const own = onThisThread(driver);
  const here: Connection = (request) => whenFree(() => own(request));
  const thread = isAlone || isReadOnly ? undefined : onOwnThread(driver.name);
  const there = thread?.connection ?? here;
  const running = new Set<Promise<unknown>>();
  let queue: Promise<unknown> = Promise.resolve();
  let [isClosed, isWriting, isDamaged] = [false, false, false];

  function track<T>(work: () => Promise<T>): Promise<T> {
    if (isClosed)
      return Promise.reject(new WhetstoneError("STORE_FAILED", "The store is closed.", { place: { file } }));
    const result = work()
      .catch((error) => {
        isDamaged ||= codeOf(error).startsWith("SQLITE_CORRUPT");
        throw storeFailure(error, file);
      })
      .finally(() => running.delete(result));
    running.add(result);
    return result;
  }
  function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    return track(() => {
      const result = queue.then(breathe).then(work);
      queue = result.catch(() => {});
      return result;
    });
  }
  // With one connection, a read beside a transaction would see what that has yet to commit.
  const atOnce = <T>(work: () => Promise<T>) =>
    thread ? track(() => Promise.resolve(breathe()).then(work)) : inTurn(work);

  const [near, far, writer] = [sqliteQueries(here), sqliteQueries(there), sqliteWriter(there)];
  const write: Database["write"] = (work) =>
    inTurn(() => {
      isWriting = true;
      return transaction(there, async () => {
        await whenFree(() => formatOf(driver, file)); // A newer release may have migrated the file since it was opened.
        return work(far, writer);
      }).finally(() => {
        isWriting = false;
      });
    });
  const database: Database = {
    read: (work) => atOnce(() => work(near)),
    scan: (work) => inTurn(() => whenFree(() => work(far))),
    write,
    writeBeside: write,
  };
  // These bypass the query builder, which would compile its statement at every call.
  const answers: AnswerCache = {
    get: (key) =>
      atOnce(async () => {
        const [row] = (await here({ sql: selectAnswer, runs: [[wellFormed(key)]] })).rows;
        return row && JSON.parse(Object(row).response);
      }),
    async set(key, response) {
      const request = { sql: upsertAnswer, runs: [[wellFormed(key), JSON.stringify(response)]] };
      await inTurn(() => whenFree(() => there(request)));
    },
  };
  const { snapshot, afterSnapshots } = sqliteSnapshots(driver, isAlone, inTurn, file);

  async function check(): Promise<void> {
    const checker = isAlone ? undefined : onOwnThread(driver.name);
    const { rows } = await whenFree(() =>
      (checker?.connection ?? here)({ sql: "pragma quick_check(1)", runs: [[]] }),
    ).finally(checker?.close);
    isDamaged = Object(rows[0]).quick_check !== "ok";
  }

  let closed: Promise<void> | undefined;
  return {
    prompts: sqlPromptStore(database),
    answers,
    looks: sqlLookLedger(database),
    feedback: sqlFeedbackStore(database, () => afterSnapshots(() => inTurn(() => scrub(there, file)))),
    documents: sqlDocumentStore(database),
    jobs: localJobs(),
    ...storeTools({ ...database, snapshot, integrity: sqliteIntegrity }),
    async diagnose({ thorough } = {}) {
      if (thorough) await track(check).catch((error) => isDamaged || Promise.reject(error));
      if (isDamaged) return "The store is damaged. Restore a backup, or export what can still be read.";
      if (isReadOnly) return "The store can be read, but nothing can be written to it.";
      return !isAlone && isFull(driver.name) ? "The disk is full." : undefined;
    },
    addAtExit: sqliteAtExit(driver, {
      isUnderWay: () => isWriting,
      giveUp: () => void there({ sql: "rollback" }).catch(() => {}),
    }),
    close() {
      closed ??= afterSnapshots(async () => {
        isClosed = true;
        await Promise.allSettled(running);
        await thread?.close();
        driver.close();
      });
      return closed;
    },
  };
}

const selectAnswer = "select response from answers where key = ?";
const upsertAnswer =
  "insert into answers (key, response) values (?, ?) on conflict (key) do update set response = excluded.response";

/** Opens the file, and brings it to the current format. */
async function prepared(file: string, create: boolean): Promise<Opened> {
  const opened = connect(file, create);
  const { driver, isReadOnly } = opened;
  try {
    const format = await whenFree(() => formatOf(driver, file));
    if (!isReadOnly) await whenFree(() => driver.exec("pragma journal_mode = wal"));
    const connection = onThisThread(driver);
    if (format < migrations.length)
      await transaction(connection, () => migrate(driver, sqliteQueries(connection), file));
    if (isReadOnly) driver.exec("pragma query_only = on");
    return opened;
  } catch (error) {
    driver.close();
    throw error;
  }
}

/** Flushed to disk, so it survives a power cut too. Cached answers, which can be made again, skip that cost. */
async function transaction<T>(connection: Connection, work: () => Promise<T>): Promise<T> {
  try {
    await whenFree(() => connection({ sql: "pragma foreign_keys = on; pragma synchronous = full; begin immediate" }));
    const result = await work();
    await connection({ sql: "commit; pragma synchronous = normal" });
    return result;
  } catch (error) {
    // After some failures, SQLite has rolled back by itself.
    for (const sql of ["rollback", "pragma synchronous = normal"]) await connection({ sql }).catch(() => {});
    throw error;
  }
}

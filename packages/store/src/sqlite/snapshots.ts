import type Sqlite from "better-sqlite3";
import { Kysely, SqliteDialect, sql } from "kysely";
import type { Queries, Tables } from "../database.js";
import { openDatabase } from "./driver.js";
import { storeFailure } from "./failure.js";
import { formatOf } from "./format.js";

type Run = <T>(work: () => T | Promise<T>) => Promise<T>;

/** Long reads. Each has a connection of its own, so that the store goes on serving meanwhile. */
export function sqliteSnapshots(connection: Sqlite.Database, isAlone: boolean, run: Run, file: string) {
  const running = new Set<Promise<unknown>>();
  const over = (database: Sqlite.Database) => new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });

  async function read<T>(work: (db: Queries) => Promise<T>): Promise<T> {
    // Where no second connection can reach the store, holding its turn keeps it still instead.
    if (isAlone) return run(() => work(over(connection)));
    let reader: Sqlite.Database | undefined;
    try {
      const db = await run(() => {
        reader = openDatabase(connection.name, { readonly: true });
        reader.exec("begin");
        formatOf(reader, file); // The first read fixes the state that the transaction sees.
        return over(reader);
      });
      return await work(db);
    } catch (error) {
      throw storeFailure(error, file);
    } finally {
      reader?.close();
    }
  }

  return {
    snapshot<T>(work: (db: Queries) => Promise<T>): Promise<T> {
      const result = read(work).finally(() => running.delete(result));
      running.add(result);
      return result;
    },
    /** For work that a reader would block, or outlive. */
    async afterSnapshots<T>(work: () => Promise<T>): Promise<T> {
      while (running.size > 0) await Promise.allSettled(running);
      return work();
    },
  };
}

export async function sqliteIntegrity(db: Queries): Promise<string[]> {
  const { rows } = await sql<{ found: string }>`select integrity_check as found from pragma_integrity_check`.execute(
    db,
  );
  return rows.map(({ found }) => found).filter((found) => found !== "ok");
}

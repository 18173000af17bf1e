import type Sqlite from "better-sqlite3";
import { Kysely, SqliteDialect, SqliteQueryCompiler } from "kysely";
import type { Queries, Tables, Writer } from "../database.js";
import { wellFormed } from "../text.js";

/** The driver would store a lone surrogate as bytes that are no UTF-8, and that no export could restore. */
class Compiler extends SqliteQueryCompiler {
  protected override addParameter(value: unknown): void {
    super.addParameter(wellFormed(value));
  }
}

export function sqliteQueries(database: Sqlite.Database): Queries {
  const dialect = Object.assign(new SqliteDialect({ database }), { createQueryCompiler: () => new Compiler() });
  return new Kysely<Tables>({ dialect });
}

export function sqliteWriter(connection: Sqlite.Database): Writer {
  return {
    // A transaction holds the whole file.
    lock: async () => {},
    insert: async (table, rows) => insertRows(connection, table, rows),
  };
}

/** Preparing a statement of a thousand rows costs more than running a small one a thousand times. */
export function insertRows<Name extends keyof Tables>(
  connection: Sqlite.Database,
  table: Name,
  rows: readonly Tables[Name][],
): number {
  if (!rows[0]) return 0;
  const columns = Object.keys(rows[0]) as (keyof Tables[Name])[];
  const statement = connection.prepare(
    `insert into ${table} (${columns.join()}) values (${columns.map(() => "?")}) on conflict do nothing`,
  );
  let added = 0;
  for (const row of rows) added += statement.run(...columns.map((column) => wellFormed(row[column]))).changes;
  return added;
}

import {
  type CompiledQuery,
  DummyDriver,
  Kysely,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import type { Queries, Tables, Writer } from "../database.js";
import { wellFormed } from "../text.js";
import type { Connection, Request } from "./connection.js";

export function sqliteQueries(connection: Connection): Queries {
  async function executeQuery<Row>({ sql, parameters }: CompiledQuery) {
    // The driver would store a lone surrogate as bytes that are no UTF-8, and that no export could restore.
    const { rows, changes } = await connection({ sql, runs: [parameters.map(wellFormed)] });
    return { rows: rows as Row[], numAffectedRows: BigInt(changes) };
  }
  async function* streamQuery<Row>(query: CompiledQuery) {
    yield await executeQuery<Row>(query);
  }
  return new Kysely<Tables>({
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createDriver: () =>
        Object.assign(new DummyDriver(), { acquireConnection: async () => ({ executeQuery, streamQuery }) }),
      createIntrospector: (db) => new SqliteIntrospector(db),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
  });
}

export function sqliteWriter(connection: Connection): Writer {
  return {
    // A transaction holds the whole file.
    lock: async () => {},
    insert: async (table, rows) => (rows.length > 0 ? (await connection(insertion(table, rows))).changes : 0),
  };
}

/** Preparing a statement of a thousand rows costs more than running a small one a thousand times. */
export function insertion<Name extends keyof Tables>(table: Name, rows: readonly Tables[Name][]): Required<Request> {
  const columns = Object.keys(rows[0] ?? {}) as (keyof Tables[Name])[];
  return {
    sql: `insert into ${table} (${columns.join()}) values (${columns.map(() => "?")}) on conflict do nothing`,
    runs: rows.map((row) => columns.map((column) => wellFormed(row[column]))),
  };
}

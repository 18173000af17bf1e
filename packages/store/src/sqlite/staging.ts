import { messageOf } from "@x/core";
import type Sqlite from "better-sqlite3";
import { Kysely, SqliteDialect } from "kysely";
import type { Queries, Tables } from "../database.js";
import { migrations } from "../migrations.js";
import type { Loader } from "../transfer/export-file.js";
import { openDatabase } from "./driver.js";
import { codeOf } from "./failure.js";

export interface Staging extends Loader {
  /** The rows, in the current format. */
  finish(): Promise<Queries>;
  close(): void;
}

/**
 * A temporary database that an export is loaded into first. The real store is locked only for rows that passed every
 * check, and an older export is upgraded by the same migrations as an older store.
 */
export function openStaging(): Staging {
  // With no name, SQLite spills to a file that it has already unlinked, so even a kill leaves nothing behind.
  const connection = openDatabase("");
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: connection }) });
  const loaders = new Map<unknown, (row: Record<string, unknown>) => string | undefined>();
  let pending = migrations;
  const namesOf = (type: string) =>
    connection
      .prepare<[string], string>("select name from sqlite_schema where type = ? and sql not null")
      .pluck()
      .all(type);

  return {
    async begin(format) {
      // Missing parents are left for the checks, which name them.
      connection.exec("pragma foreign_keys = off; begin");
      for (const migration of migrations.slice(0, format)) await migration(db);
      pending = migrations.slice(format);
      // The checks need only keys, but a migration may count on any index.
      if (pending.length === 0) for (const index of namesOf("index")) connection.exec(`drop index "${index}"`);
      for (const table of namesOf("table")) loaders.set(table, loaderOf(connection, table));
    },
    add(table, row) {
      const load = loaders.get(table);
      return load ? load(Object(row)) : `There is no table ${JSON.stringify(table)} in this format.`;
    },
    async finish() {
      for (const migration of pending) await migration(db);
      connection.exec("commit");
      return db;
    },
    close: () => void connection.close(),
  };
}

function loaderOf(connection: Sqlite.Database, table: string) {
  const columns = connection.pragma(`table_info("${table}")`) as { name: string; type: string }[];
  const insert = connection.prepare(`insert into "${table}" values (${columns.map(() => "?")})`);
  return (row: Record<string, unknown>) => {
    for (const { name, type } of columns) {
      const wanted = /text/i.test(type) ? "string" : "number";
      if (row[name] !== null && typeof row[name] !== wanted) return `In ${table}, "${name}" must be a ${wanted}.`;
    }
    if (Object.keys(row).length > columns.length) return `This row has a field that ${table} does not have.`;
    try {
      insert.run(columns.map(({ name }) => row[name]));
      return undefined;
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_CONSTRAINT")) throw error;
      return `This row is repeated or incomplete: ${messageOf(error)}.`;
    }
  };
}

import { existsSync, statSync } from "node:fs";
import { WhetstoneError } from "@x/core";
import type Sqlite from "better-sqlite3";
import type { Queries } from "../database.js";
import { migrations, refuseNewerFormat } from "../migrations.js";
import { openDatabase } from "./driver.js";
import { notAStore } from "./failure.js";

/** "Whet" in ASCII, kept in the field of SQLite's header that says whose file it is. */
const applicationId = 0x57686574;
const smallestDatabaseBytes = 512;

/** How many migrations the file has had. Refuses another program's file and a newer release's. */
export function formatOf(connection: Sqlite.Database, file: string): number {
  // One statement reads one state of the file, even while another process is creating it.
  const { owner, format, objects } = connection
    .prepare(
      `select application_id as owner, user_version as format, (select count(*) from sqlite_schema) as objects
       from pragma_application_id, pragma_user_version`,
    )
    .get() as { owner: number; format: number; objects: number };
  const blank = owner === 0 && format === 0 && objects === 0;
  if (owner !== applicationId && !blank) throw notAStore(file);
  refuseNewerFormat(format, file);
  return format;
}

export function holdsData(path: string): boolean {
  // A new store may still lie wholly in its write-ahead log.
  return existsSync(path) && (statSync(path).size > 0 || existsSync(`${path}-wal`));
}

/** Refuses the files that merely opening for writing would change. */
export function inspectBeforeOpening(path: string, file: string, timeout: number): void {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return;
  if (found.isDirectory()) {
    throw new WhetstoneError("STORE_FAILED", "This is a folder, not a store.", {
      place: { file },
      hint: "Name a file inside it, such as whetstone.db.",
    });
  }
  // SQLite takes a file of one byte for an empty one, and overwrites it.
  if (!found.isFile() || (found.size > 0 && found.size < smallestDatabaseBytes)) throw notAStore(file);
  // Closing a writable connection folds a left-over write-ahead log into the file.
  if (!existsSync(`${path}-wal`)) return;
  const reader = openDatabase(path, { readonly: true, timeout });
  try {
    formatOf(reader, file);
  } finally {
    reader.close();
  }
}

/** Runs inside a transaction that holds the write lock, so only the first of several processes finds work to do. */
export async function migrate(connection: Sqlite.Database, db: Queries, file: string): Promise<void> {
  for (const migration of migrations.slice(formatOf(connection, file))) await migration(db);
  connection.exec(`pragma application_id = ${applicationId}; pragma user_version = ${migrations.length}`);
}

import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type Sqlite from "better-sqlite3";
import { busyTimeoutMs } from "./connection.js";
import { openDatabase } from "./driver.js";
import { noStore } from "./failure.js";
import { holdsData, inspectBeforeOpening } from "./format.js";

export interface Opened {
  /** It never waits for a lock. */
  readonly driver: Sqlite.Database;
  /** No second connection can reach what this one has open. */
  readonly isAlone: boolean;
  readonly isReadOnly: boolean;
}

export function connect(file: string, create: boolean): Opened {
  // The driver trims the name, and the file that is inspected must be the one that it opens.
  const path = resolve(file.trim());
  if (!create && !holdsData(path)) throw noStore(file);
  if (file === ":memory:") return { driver: openDatabase(file), isAlone: true, isReadOnly: false };
  const isReadOnly = holdsData(path) && ![path, dirname(path)].every(isWritable);
  if (isReadOnly && !existsSync(`${path}-shm`)) return { driver: copyOf(path), isAlone: true, isReadOnly };
  inspectBeforeOpening(path, file, busyTimeoutMs);
  mkdirSync(dirname(path), { recursive: true });
  // It will hold what users wrote, so it is for its owner alone. SQLite gives its other files the same mode.
  if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: 0o600 });
  return { driver: openDatabase(path, { timeout: 0, readonly: isReadOnly }), isAlone: false, isReadOnly };
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Even to read, SQLite must make a file beside a store that nobody has open. The copy is unlinked once it is open. */
function copyOf(path: string): Sqlite.Database {
  const folder = mkdtempSync(join(tmpdir(), "whetstone-"));
  try {
    const copy = join(folder, "store.db");
    for (const suffix of ["", "-wal"].filter((each) => existsSync(path + each))) {
      copyFileSync(path + suffix, copy + suffix);
      chmodSync(copy + suffix, 0o600);
    }
    return openDatabase(copy).exec("pragma journal_mode = memory");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

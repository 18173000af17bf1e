import { WhetstoneError } from "@x/core";
import type Sqlite from "better-sqlite3";

/**
 * Deleted text lingers in free pages, in the slack of pages that were once split, and in the write-ahead log.
 * Writing the file anew and emptying the log clears all three.
 */
export function scrub(connection: Sqlite.Database, file: string): void {
  connection.exec("vacuum");
  const [checkpoint] = connection.pragma("wal_checkpoint(truncate)") as { busy: number }[];
  if (!checkpoint?.busy) return;
  throw new WhetstoneError("STORE_FAILED", "The records are deleted, but their text is still in the store's files.", {
    place: { file },
    hint: "Another program is in the middle of reading the store. Close it, and erase the user again.",
  });
}

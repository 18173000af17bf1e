import { WhetstoneError } from "@x/core";
import { type Connection, whenFree } from "./connection.js";

/**
 * Deleted text lingers in free pages, in the slack of pages that were once split, and in the write-ahead log.
 * Writing the file anew and emptying the log clears all three.
 */
export async function scrub(connection: Connection, file: string): Promise<void> {
  await whenFree(() => connection({ sql: "vacuum" }));
  await whenFree(async () => {
    const { rows } = await connection({ sql: "pragma wal_checkpoint(truncate)", runs: [[]] });
    if (Object(rows[0]).busy) throw Object.assign(new Error("The log is in use."), { code: "SQLITE_BUSY" });
  }).catch((cause) => {
    throw new WhetstoneError("STORE_FAILED", "The records are deleted, but their text is still in the store's files.", {
      place: { file },
      hint: "Another program is in the middle of reading the store. Close it, and erase the user again.",
      cause,
    });
  });
}

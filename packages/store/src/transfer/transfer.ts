import { WhetstoneError } from "@x/core";
import type { Database, Queries } from "../database.js";
import { storeFailure } from "../sqlite/failure.js";
import { type Verification, verify } from "../verify/verify.js";
import { decode, encode } from "./export-file.js";
import { linesOf, writeExport } from "./files.js";
import { type ImportResult, merge } from "./merge.js";
import { rowsOf, tables } from "./tables.js";

export interface ExportOptions {
  /** Replaces an earlier export. No other file is ever replaced. */
  readonly overwrite?: boolean;
}

/** What is done to a store as a whole. */
export interface StoreTools {
  /** Writes all that the store holds at one moment. With `faults` the file is written, but an import will refuse it. */
  exportTo(file: string, options?: ExportOptions): Promise<Verification>;
  /** Adds all that an export holds, or nothing. */
  importFrom(file: string): Promise<ImportResult>;
  verify(): Promise<Verification>;
  /** The models' cached answers: how many there are, and about how many bytes they take. */
  cacheSize(): Promise<{ answers: number; bytes: number }>;
  /** Deletes them all, and counts them. */
  clearCache(): Promise<number>;
}

export interface WholeDatabase extends Database {
  /** Reads one state of the database, however long `work` takes and whoever writes meanwhile. */
  snapshot<T>(work: (db: Queries) => Promise<T>): Promise<T>;
  /** What the database's own checks find wrong with its files. */
  integrity?(db: Queries): Promise<string[]>;
}

export function storeTools({ snapshot, scan, write, integrity }: WholeDatabase): StoreTools {
  return {
    verify: () => snapshot((db) => verify(db, integrity)),
    async cacheSize() {
      const { count, bytes } = await scan((db) =>
        db
          .selectFrom("answers")
          .select(({ fn }) => [fn.countAll().as("count"), fn.sum(fn("octet_length", ["response"])).as("bytes")])
          .executeTakeFirstOrThrow(),
      );
      return { answers: Number(count), bytes: Number(bytes) };
    },
    clearCache: () =>
      write(async (db) => {
        await db.deleteFrom("tag_answers").execute();
        return Number((await db.deleteFrom("answers").executeTakeFirst()).numDeletedRows);
      }),
    async exportTo(file, { overwrite = false } = {}) {
      checkPath(file);
      return snapshot(async (db) => {
        await writeExport(file, encode(entries(db)), overwrite).catch((error) => {
          throw "syscall" in Object(error) ? storeFailure(error, file) : error;
        });
        // The day to learn that a backup will not restore is the day that it is made.
        return verify(db, integrity);
      });
    },
    async importFrom(file) {
      checkPath(file);
      // Loaded here, since a store on PostgreSQL needs SQLite for nothing else.
      const { openStaging } = await import("../sqlite/staging.js");
      const staging = openStaging();
      try {
        await decode(linesOf(file), file, staging);
        const source = await staging.finish();
        const { faults, faultCount } = await verify(source);
        if (faultCount > 0) {
          const first = faults.slice(0, 5).map(({ message }) => message);
          throw new WhetstoneError("INVALID_DATA", `The export has faults (${faultCount}). ${first.join(" ")}`, {
            place: { file },
            hint: "Nothing was imported. Run whetstone verify on the store that it came from.",
          });
        }
        return await write((target) => merge(source, target, file));
      } catch (error) {
        throw storeFailure(error, file);
      } finally {
        staging.close();
      }
    },
  };
}

async function* entries(db: Queries) {
  for (const [table] of tables) for await (const row of rowsOf(db, table)) yield { table, row };
}

function checkPath(file: string): void {
  if (typeof file === "string" && file.trim() !== "" && file !== "-") return;
  throw new WhetstoneError("INVALID_ARGUMENT", "An export needs the path of a file.", {
    hint: "Give one such as backup.jsonl.",
  });
}

import type { LookLedger } from "@x/core";
import type { Database, Queries } from "./database.js";
import { parts } from "./parts.js";

export function sqlLookLedger({ read, writeBeside }: Database): LookLedger {
  return {
    peek: (rows) => read((db) => nextLook(db, rows)),
    record: ({ key, rows }) =>
      writeBeside(async (db, { lock }) => {
        await lock({ exclusive: ["looks"] });
        const known = await db.selectFrom("looks").select("number").where("key", "=", key).executeTakeFirst();
        if (known) return known.number;
        const number = await nextLook(db, rows);
        await db.insertInto("looks").values({ key, number }).execute();
        for (const batch of batches(rows)) {
          await db
            .insertInto("look_rows")
            .values(batch.map((row) => ({ key: row, number })))
            .onConflict((conflict) => conflict.column("key").doUpdateSet({ number }))
            .execute();
        }
        return number;
      }),
  };
}

async function nextLook(db: Queries, rows: readonly string[]): Promise<number> {
  let highest = 0;
  for (const batch of batches(rows)) {
    const found = await db
      .selectFrom("look_rows")
      .select(({ fn }) => fn.max("number").as("highest"))
      .where("key", "in", batch)
      .executeTakeFirst();
    highest = Math.max(highest, found?.highest ?? 0);
  }
  return highest + 1;
}

/** PostgreSQL refuses an upsert that names a row twice. */
const batches = (rows: readonly string[]) => parts([...new Set(rows)]);

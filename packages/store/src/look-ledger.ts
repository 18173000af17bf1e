import type { LookLedger } from "@x/core";
import type { Database, Queries } from "./database.js";

export function sqlLookLedger({ read, write }: Database): LookLedger {
  return {
    peek: (rows) => read((db) => nextLook(db, rows)),
    record: ({ key, rows }) =>
      write(async (db) => {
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

/** Databases bound the parameters of a statement, and some refuse an upsert that names a row twice. */
function* batches(rows: readonly string[]): Generator<string[]> {
  const distinct = [...new Set(rows)];
  const size = 1000;
  for (let at = 0; at < distinct.length; at += size) yield distinct.slice(at, at + size);
}

import { canonicalJson, type PromptRecord, type PromptStore } from "@x/core";
import type { Database, Queries } from "./database.js";

/** The name has no foreign key, because a tombstone outlives its prompt. */
export async function createPromptRecords({ schema }: Queries): Promise<void> {
  await schema
    .createTable("prompt_records")
    .addColumn("name", "text", (column) => column.notNull().primaryKey())
    .addColumn("revision", "integer", (column) => column.notNull())
    .addColumn("details", "text", (column) => column.notNull())
    .addColumn("archived_at", "bigint")
    .addColumn("deleted_at", "bigint")
    .addColumn("last_number", "integer")
    .execute();
  // Deleting a prompt asks which of its contents others share.
  await schema.createIndex("versions_by_content").on("versions").column("content_hash").execute();
}

/** A transaction with no other writer of this prompt. */
export function writePrompt<T>({ writeBeside }: Database, name: string, work: (db: Queries) => Promise<T>): Promise<T> {
  return writeBeside(async (db, { lock }) => {
    await lock({ exclusive: [`prompt ${name}`] });
    return work(db);
  });
}

export function sqlPromptRecords(database: Database): Pick<PromptStore, "records" | "setRecord" | "remove"> {
  const { read, write } = database;
  return {
    records: (name) => read((db) => readRecords(db, name)),
    setRecord: (record, expected) =>
      writePrompt(database, record.name, async (db) => {
        const [current] = await readRecords(db, record.name);
        if (current?.revision !== expected) return false;
        await writeRecord(db, record);
        return true;
      }),
    // Alone, since another prompt may be about to share these contents.
    remove: (name, at) =>
      write(async (db) => {
        const versions = await db
          .selectFrom("versions")
          .select(["number", "content_hash"])
          .where("name", "=", name)
          .execute();
        if (versions.length === 0) return undefined;
        for (const table of ["refs", "moves", "versions", "prompts"] as const) {
          await db.deleteFrom(table).where("name", "=", name).execute();
        }
        for (const hash of new Set(versions.map((version) => version.content_hash))) {
          const users = db.selectFrom("versions").select("id").where("content_hash", "=", hash);
          await db
            .deleteFrom("contents")
            .where("hash", "=", hash)
            .where(({ not, exists }) => not(exists(users)))
            .execute();
        }
        const [current] = await readRecords(db, name);
        const tombstone = { at, lastNumber: versions.reduce((last, { number }) => Math.max(last, number), 0) };
        await writeRecord(db, { name, revision: (current?.revision ?? 0) + 1, tombstone });
        return tombstone;
      }),
  };
}

export async function readRecords(db: Queries, name?: string): Promise<PromptRecord[]> {
  const all = db.selectFrom("prompt_records").selectAll();
  return (await (name === undefined ? all : all.where("name", "=", name)).execute()).map((row) => ({
    ...JSON.parse(row.details),
    name: row.name,
    revision: row.revision,
    archivedAt: row.archived_at ?? undefined,
    tombstone: row.deleted_at === null ? undefined : { at: row.deleted_at, lastNumber: row.last_number },
  }));
}

async function writeRecord(db: Queries, { name, revision, archivedAt, tombstone, ...details }: PromptRecord) {
  const fields = {
    revision,
    details: canonicalJson(details),
    archived_at: archivedAt ?? null,
    deleted_at: tombstone?.at ?? null,
    last_number: tombstone?.lastNumber ?? null,
  };
  await db
    .insertInto("prompt_records")
    .values({ name, ...fields })
    .onConflict((conflict) => conflict.column("name").doUpdateSet(fields))
    .execute();
}

import { canonicalJson, firstMoves, type Move, type PromptStore, type Version, type VersionInfo } from "@x/core";
import type { Database, Queries, Tables } from "./database.js";
import { readRecords, sqlPromptRecords, writePrompt } from "./prompt-records.js";

export function sqlPromptStore(database: Database): PromptStore {
  const { read } = database;
  return {
    ...sqlPromptRecords(database),
    names: () => read(async (db) => (await db.selectFrom("prompts").select("name").execute()).map((row) => row.name)),
    versions: (name, { idPrefix, number, before, limit } = {}) =>
      read(async (db) => {
        let query = db.selectFrom("versions").selectAll().where("name", "=", name);
        if (number !== undefined) query = query.where("number", "=", number);
        if (before !== undefined) query = query.where("number", "<", before);
        if (limit !== undefined) query = query.orderBy("number", "desc").limit(limit);
        // "g" follows every hex digit. A range uses the index, where LIKE would not.
        if (idPrefix !== undefined) query = query.where("id", ">=", idPrefix).where("id", "<", `${idPrefix}g`);
        // Sorted here, because ORDER BY tempts the planner to scan by number and ignore the range.
        return (await query.execute()).map(toVersionInfo).sort((a, b) => b.number - a.number);
      }),
    contents: (hash) =>
      read(async (db) => {
        const row = await db.selectFrom("contents").select("body").where("hash", "=", hash).executeTakeFirst();
        return row && JSON.parse(row.body);
      }),
    addVersion: (version, move) =>
      writePrompt(database, version.name, async (db) => {
        if (move && (await isStale(db, move))) return undefined;
        const row = await insertVersion(db, version);
        if (move) await applyMove(db, move);
        return toVersionInfo(row);
      }),
    refs: (name) =>
      read((db) =>
        db.selectFrom("refs").select(["kind", "ref", "version_id as id"]).where("name", "=", name).execute(),
      ),
    move: (move) =>
      writePrompt(database, move.name, async (db) => {
        if (await isStale(db, move)) return false;
        await applyMove(db, move);
        return true;
      }),
    // Alone, since it holds several prompts at once.
    moveAll: (moves) =>
      database.write(async (db) => {
        for (const move of firstMoves(moves)) if (await isStale(db, move)) return false;
        for (const move of moves) await applyMove(db, move);
        return true;
      }),

    moves: (name, filter) =>
      read(async (db) => {
        let query = db.selectFrom("moves").selectAll().where("name", "=", name);
        if (filter) query = query.where("kind", "=", filter.kind).where("ref", "=", filter.ref);
        return (await query.orderBy("number", "desc").execute()).map(toMove);
      }),
  };
}

async function insertVersion(db: Queries, version: Omit<Version, "number">): Promise<Tables["versions"]> {
  const { name, id, contentHash, createdAt } = version;
  const known = await db
    .selectFrom("versions")
    .selectAll()
    .where((is) => is.and({ name, id }))
    .executeTakeFirst();
  if (known) return known;
  await db
    .insertInto("prompts")
    .values({ name, created_at: createdAt })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await db
    .insertInto("contents")
    .values({ hash: contentHash, body: canonicalJson(version.prompt) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const [record] = await readRecords(db, name);
  const row = {
    name,
    number: Math.max(await nextNumber(db, "versions", name), (record?.tombstone?.lastNumber ?? 0) + 1),
    id,
    parents: JSON.stringify(version.parents),
    content_hash: contentHash,
    message: version.message ?? null,
    author: version.author ?? null,
    created_at: createdAt,
  };
  await db.insertInto("versions").values(row).execute();
  return row;
}

async function isStale(db: Queries, { name, kind, ref, from }: Move): Promise<boolean> {
  const row = await db
    .selectFrom("refs")
    .select("version_id")
    .where((is) => is.and({ name, kind, ref }))
    .executeTakeFirst();
  return row?.version_id !== from;
}

async function applyMove(db: Queries, { name, kind, ref, from, to, at, reason, author, rollback }: Move) {
  const key = { name, kind, ref };
  await db
    .deleteFrom("refs")
    .where((is) => is.and(key))
    .execute();
  if (to !== undefined) {
    await db
      .insertInto("refs")
      .values({ ...key, version_id: to })
      .execute();
  }
  const number = await nextNumber(db, "moves", name);
  await db
    .insertInto("moves")
    .values({ ...key, number, from_id: from, to_id: to, moved_at: at, reason, author, is_rollback: rollback ? 1 : 0 })
    .execute();
}

async function nextNumber(db: Queries, table: "versions" | "moves", name: string): Promise<number> {
  const query = db.selectFrom(table).select("number").where("name", "=", name).orderBy("number", "desc").limit(1);
  return ((await query.executeTakeFirst())?.number ?? 0) + 1;
}

function toVersionInfo(row: Tables["versions"]): VersionInfo {
  return {
    name: row.name,
    id: row.id,
    number: row.number,
    parents: JSON.parse(row.parents),
    contentHash: row.content_hash,
    message: row.message ?? undefined,
    author: row.author ?? undefined,
    createdAt: row.created_at,
  };
}

function toMove(row: Tables["moves"]): Move {
  return {
    name: row.name,
    kind: row.kind,
    ref: row.ref,
    from: row.from_id ?? undefined,
    to: row.to_id ?? undefined,
    at: row.moved_at,
    reason: row.reason ?? undefined,
    author: row.author ?? undefined,
    rollback: row.is_rollback ? true : undefined,
  };
}

import type { DocumentChange, DocumentQuery, DocumentStore, StoredDocument } from "@x/core";
import { type SqlBool, sql } from "kysely";
import type { Database, Queries } from "../database.js";
import { parts } from "../feedback/add.js";

export function sqlDocumentStore({ read, write }: Database): DocumentStore {
  const list = <Body>(query: DocumentQuery) => read((db) => listDocuments<Body>(db, query));
  return {
    list,
    get: async <Body>(kind: string, id: string) => (await list<Body>({ kind, ids: [id], limit: 1 }))[0],
    write: (changes) =>
      write(async (db) => {
        const revisions: (number | null)[] = [];
        for (const change of changes) revisions.push(await revisionOf(db, change));
        if (changes.some(({ expected }, at) => expected !== undefined && expected !== revisions[at])) return false;
        for (const [at, change] of changes.entries()) await apply(db, change, revisions[at] ?? null);
        return true;
      }),
    remove: ({ kind, group, until }) =>
      write(async (db) => {
        let query = db.deleteFrom("documents").where("kind", "=", kind);
        if (group !== undefined) query = query.where("group_id", "=", group);
        if (until !== undefined) query = query.where("at", "<", until);
        return Number((await query.executeTakeFirst()).numDeletedRows);
      }),
  };
}

async function listDocuments<Body>(db: Queries, query: DocumentQuery): Promise<StoredDocument<Body>[]> {
  const { kind, group, ids, limit, after } = query;
  if (ids?.length === 0) return [];
  let select = db.selectFrom("documents").selectAll().where("kind", "=", kind);
  if (group !== undefined) select = select.where("group_id", "=", group);
  if (ids) select = select.where("id", "in", ids);
  if (after) select = select.where(sql<SqlBool>`(at, id) < (${after.at}, ${after.id})`);
  // With ids, the sum keeps the planner on the primary key, and off the index that would walk the whole kind in order.
  const rows = await select
    .orderBy(ids ? sql`at + 0` : "at", "desc")
    .orderBy("id", "desc")
    .limit(limit)
    .execute();
  return rows.map(({ id, group_id, at, revision, body }) => ({
    kind,
    id,
    ...(group_id !== null && { group: group_id }),
    at: Number(at),
    revision,
    body: JSON.parse(body),
  }));
}

async function revisionOf(db: Queries, { kind, id }: DocumentChange): Promise<number | null> {
  const query = db.selectFrom("documents").select("revision").where("kind", "=", kind).where("id", "=", id);
  return (await query.executeTakeFirst())?.revision ?? null;
}

async function apply(db: Queries, change: DocumentChange, revision: number | null): Promise<void> {
  const { kind, id, group = null, at, body, user = null } = change;
  if (revision !== null) await db.deleteFrom("documents").where("kind", "=", kind).where("id", "=", id).execute();
  if (body === undefined) return;
  const sources = [...parts([...new Set(change.sources)])];
  for (const part of sources) {
    const found = await db.selectFrom("feedback").select("id").where("id", "in", part).execute();
    if (found.length < part.length) return;
  }
  const row = { kind, id, group_id: group, at, revision: (revision ?? 0) + 1, user_id: user };
  await db
    .insertInto("documents")
    .values({ ...row, body: JSON.stringify(body) })
    .execute();
  for (const part of sources) {
    const rows = part.map((feedback_id) => ({ kind, id, feedback_id }));
    await db.insertInto("document_sources").values(rows).execute();
  }
}

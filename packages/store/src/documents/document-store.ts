import type { DocumentQuery, DocumentStore, StoredDocument } from "@x/core";
import { type SqlBool, sql } from "kysely";
import type { Database, Queries } from "../database.js";
import { kindLock, writeDocuments } from "./write.js";

export function sqlDocumentStore({ read, writeBeside }: Database): DocumentStore {
  const list = <Body>(query: DocumentQuery) => read((db) => listDocuments<Body>(db, query));
  return {
    list,
    get: async <Body>(kind: string, id: string) => (await list<Body>({ kind, ids: [id], limit: 1 }))[0],
    write: (changes) => writeBeside((db, writer) => writeDocuments(db, writer, changes)),
    remove: ({ kind, group, until }) =>
      writeBeside(async (db, { lock }) => {
        await lock({ exclusive: [kindLock(kind)] });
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
    at,
    revision,
    body: JSON.parse(body),
  }));
}

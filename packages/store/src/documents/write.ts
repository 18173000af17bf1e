import type { DocumentChange } from "@x/core";
import type { Locks, Queries, Writer } from "../database.js";
import { storedIds } from "../feedback/add.js";
import { parts } from "../parts.js";
import { wellFormed } from "../text.js";

type Key = Pick<DocumentChange, "kind" | "id">;

const keyOf = ({ kind, id }: Key) => JSON.stringify([wellFormed(kind), wellFormed(id)]);
export const kindLock = (kind: string) => `documents ${wellFormed(kind)}`;

export async function writeDocuments(db: Queries, { lock, insert }: Writer, changes: readonly DocumentChange[]) {
  await lock(locksOf(changes));
  const stored: (Key & { revision: number })[] = [];
  for (const { kind, ids } of byKind(changes)) {
    const query = db.selectFrom("documents").select(["kind", "id", "revision"]).where("kind", "=", kind);
    stored.push(...(await query.where("id", "in", ids).execute()));
  }
  const revisions = new Map(stored.map((row) => [keyOf(row), row.revision]));
  const revisionOf = (key: Key) => revisions.get(keyOf(key)) ?? null;
  if (changes.some((change) => change.expected !== undefined && change.expected !== revisionOf(change))) return false;

  for (const { kind, ids } of byKind(stored)) {
    await db.deleteFrom("documents").where("kind", "=", kind).where("id", "in", ids).execute();
  }
  const last = [...new Map(changes.map((change) => [keyOf(change), change])).values()];
  const quoted = last.flatMap(({ sources = [] }) => sources);
  const live = await storedIds(db, "feedback", quoted);
  const kept = last.filter(({ body, sources = [] }) => body !== undefined && sources.every((id) => live.has(id)));
  const rows = kept.map(({ kind, id, group = null, at, user = null, body }) => {
    const revision = (revisionOf({ kind, id }) ?? 0) + 1;
    return { kind, id, group_id: group, at, revision, user_id: user, body: JSON.stringify(body) };
  });
  await insert("documents", rows);
  const links = kept.flatMap(({ kind, id, sources = [] }) => sources.map((feedback_id) => ({ kind, id, feedback_id })));
  await insert("document_sources", links);
  return true;
}

/** A server has room for some thousand locks in all, so a large write takes its kinds whole. */
function locksOf(changes: readonly DocumentChange[]): Locks {
  const kinds = [...new Set(changes.map(({ kind }) => kindLock(kind)))];
  return changes.length > 32 ? { exclusive: kinds } : { shared: kinds, exclusive: changes.map(keyOf) };
}

function* byKind(keys: readonly Key[]): Generator<{ kind: string; ids: string[] }> {
  for (const kind of new Set(keys.map((key) => key.kind))) {
    for (const ids of parts(keys.filter((key) => key.kind === kind).map(({ id }) => id))) yield { kind, ids };
  }
}

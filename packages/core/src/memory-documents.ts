import type { DocumentQuery, DocumentStore, StoredDocument } from "./ports/document-store.js";

type Position = Pick<StoredDocument, "at" | "id">;
const newestFirst = (a: Position, b: Position) => b.at - a.at || (a.id < b.id ? 1 : a.id > b.id ? -1 : 0);

/**
 * Documents that last as long as the process. Each list reads all of a kind, so it suits tests and small amounts.
 * It knows of no feedback store, so erasing a user there deletes nothing here.
 */
export function memoryDocuments(): DocumentStore {
  /** Bodies are kept as JSON, so that a reader gets a copy, as from a database. */
  const kinds = new Map<string, Map<string, StoredDocument<string>>>();
  function tableOf(kind: string) {
    const table = kinds.get(kind) ?? new Map<string, StoredDocument<string>>();
    kinds.set(kind, table);
    return table;
  }
  const copyOf = <Body>(stored: StoredDocument<string>): StoredDocument<Body> => ({
    ...stored,
    body: JSON.parse(stored.body),
  });
  const inGroup = (kind: string, group?: string) =>
    [...tableOf(kind).values()].filter((each) => group === undefined || each.group === group);

  return {
    async get<Body>(kind: string, id: string) {
      const stored = tableOf(kind).get(id);
      return stored && copyOf<Body>(stored);
    },
    async list<Body>({ kind, group, ids, limit, after }: DocumentQuery) {
      const wanted = ids && new Set(ids);
      return inGroup(kind, group)
        .filter((each) => (!wanted || wanted.has(each.id)) && (!after || newestFirst(after, each) < 0))
        .sort(newestFirst)
        .slice(0, limit)
        .map(copyOf<Body>);
    },
    async write(changes) {
      const revisions = changes.map(({ kind, id }) => tableOf(kind).get(id)?.revision ?? null);
      if (changes.some(({ expected }, at) => expected !== undefined && expected !== revisions[at])) return false;
      const bodies = changes.map(({ body }) => JSON.stringify(body));
      for (const [index, { kind, id, group, at }] of changes.entries()) {
        const body = bodies[index];
        if (body === undefined) tableOf(kind).delete(id);
        else tableOf(kind).set(id, { kind, id, group, at, revision: (revisions[index] ?? 0) + 1, body });
      }
      return true;
    },
    async remove({ kind, group, until = Infinity }) {
      const found = inGroup(kind, group).filter(({ at }) => at < until);
      for (const { id } of found) tableOf(kind).delete(id);
      return found.length;
    },
  };
}

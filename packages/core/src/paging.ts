import * as z from "zod";
import { limits } from "./limits.js";
import { parsed } from "./parsed.js";
import type { DocumentQuery, DocumentStore, StoredDocument } from "./ports/document-store.js";

export interface PageOptions {
  /** Default: 50. */
  readonly limit?: number;
  /** The `next` of the page before. */
  readonly cursor?: string;
}

export interface Page<T> {
  /** The newest first. */
  readonly items: T[];
  /** Absent on the last page. */
  readonly next?: string;
}

type Paging = Pick<DocumentQuery, "limit" | "after">;

/** Every page of a list that comes newest first. */
export async function* pagesOf<T extends { at: number; id: string }>(
  read: (page: Paging) => Promise<T[]>,
  { after, limit = limits.pageRecords }: Partial<Paging> = {},
): AsyncGenerator<T[]> {
  for (;;) {
    const page = await read({ limit, after });
    yield page;
    if (page.length < limit) return;
    after = page.at(-1);
  }
}

/** The ids in lists that are short enough for one query. */
export function* inPages(ids: readonly string[]): Generator<string[]> {
  for (let at = 0; at < ids.length; at += limits.pageRecords) yield ids.slice(at, at + limits.pageRecords);
}

/** What `read` has of any number of ids, by id. */
export async function findByIds<T extends { readonly id: string }>(
  read: (page: { ids: string[]; limit: number }) => Promise<T[]>,
  wanted: Iterable<string>,
): Promise<Map<string, T>> {
  const found = new Map<string, T>();
  for (const ids of inPages([...new Set(wanted)])) {
    for (const each of await read({ ids, limit: ids.length })) found.set(each.id, each);
  }
  return found;
}

/** The newest first, read `limit` at a time. */
export async function* documentsOf<Body>(
  documents: DocumentStore,
  { kind, group, ...start }: Pick<DocumentQuery, "kind" | "group"> & Partial<Paging>,
): AsyncGenerator<StoredDocument<Body>> {
  for await (const page of pagesOf((page) => documents.list<Body>({ kind, group, ...page }), start)) yield* page;
}

export interface ListOptions extends PageOptions {
  /** Only those of this prompt. */
  readonly name?: string;
}

const listOptions = () =>
  z.strictObject({
    name: z
      .string()
      .max(limits.nameLength)
      .regex(/^[^\p{Cc}\p{Cs}]+$/u, "This is no prompt's name")
      .optional(),
    limit: z.int().min(1).max(limits.pageRecords).default(50),
    cursor: z
      .string()
      .regex(/^\d{1,16}\.[\w-]{1,64}$/, 'Give the "next" of the page before')
      .optional(),
  });

/** The page that a caller asks for, of the documents of a kind that are `wanted`. */
export async function listPage<Body>(
  documents: DocumentStore,
  kind: string,
  options: ListOptions = {},
  wanted?: (body: Body) => boolean,
): Promise<Page<Body>> {
  const { name, limit, cursor } = parsed(listOptions(), options);
  const [at, id] = cursor?.split(".") ?? [];
  const after = id === undefined ? undefined : { at: Number(at), id };
  const query = { kind, group: name?.normalize("NFC"), after, limit: wanted ? 100 : limit + 1 };
  const items: Body[] = [];
  let next: string | undefined;
  for await (const { at, id, body } of documentsOf<Body>(documents, query)) {
    if (wanted && !wanted(body)) continue;
    if (items.length === limit) return { items, next };
    items.push(body);
    next = `${at}.${id}`;
  }
  return { items };
}

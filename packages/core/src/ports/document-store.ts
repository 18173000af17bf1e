/** A piece of state that processes share, such as a rollout, a run or the configuration. */
export interface StoredDocument<Body = unknown> {
  readonly kind: string;
  readonly id: string;
  /** What it is listed under, such as a prompt's name. */
  readonly group?: string;
  /** Orders a list. Whole milliseconds since 1970. */
  readonly at: number;
  /** Counts from 1, and rises with each change. A document that was deleted starts at 1 again. */
  readonly revision: number;
  /** Plain JSON. */
  readonly body: Body;
}

/** Writes a document, or with no `body` deletes it. */
export interface DocumentChange extends Pick<StoredDocument, "kind" | "id" | "group"> {
  /** The revision that must be stored; `null` where there must be no document. Absent, either will do. */
  readonly expected?: number | null;
  readonly at: number;
  readonly body?: unknown;
  /** The document is deleted when this user is erased. */
  readonly user?: string;
  /** The ids of the feedback that it quotes. It is deleted with any of them, and not stored if one is gone. */
  readonly sources?: readonly string[];
}

export interface DocumentQuery {
  readonly kind: string;
  readonly group?: string;
  /** At most 1,000. */
  readonly ids?: readonly string[];
  readonly limit: number;
  /** The last document of the page before. */
  readonly after?: Pick<StoredDocument, "at" | "id">;
}

export interface DocumentStore {
  get<Body>(kind: string, id: string): Promise<StoredDocument<Body> | undefined>;
  /** Newest first, and those of one millisecond by falling id. */
  list<Body>(query: DocumentQuery): Promise<StoredDocument<Body>[]>;
  /**
   * Compare-and-swap: makes all changes if each one's `expected` holds, else none, and says which it was.
   * Of several changes to one document, the last stands.
   */
  write(changes: readonly DocumentChange[]): Promise<boolean>;
  /** Deletes the documents of a kind that meet every field given, and counts them. */
  remove(filter: Pick<DocumentQuery, "kind" | "group"> & { readonly until?: number }): Promise<number>;
}

/** The kind of a stored dataset's row. Pruning keeps the feedback that such a document quotes. */
export const datasetRowKind = "dataset-row";

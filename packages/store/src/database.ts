import type { Ref } from "@x/core";
import type { Kysely } from "kysely";
import type { DocumentTables } from "./documents/tables.js";
import type { FeedbackTables } from "./feedback/tables.js";

export interface Tables extends FeedbackTables, DocumentTables {
  prompts: { name: string; created_at: number };
  prompt_records: PromptRecordRow;
  contents: { hash: string; body: string };
  versions: {
    name: string;
    number: number;
    id: string;
    /** A JSON list of ids. */
    parents: string;
    content_hash: string;
    message: string | null;
    author: string | null;
    created_at: number;
  };
  refs: { name: string; kind: Ref["kind"]; ref: string; version_id: string };
  moves: {
    name: string;
    number: number;
    kind: Ref["kind"];
    ref: string;
    from_id: string | null;
    to_id: string | null;
    moved_at: number;
    reason: string | null;
    author: string | null;
    is_rollback: 0 | 1;
  };
  answers: { key: string; response: string };
  looks: { key: string; number: number };
  look_rows: { key: string; number: number };
}

export type Queries = Kysely<Tables>;

/** Names of locks. Any number of writers can share one, while none holds it exclusively. */
export interface Locks {
  readonly exclusive?: readonly string[];
  readonly shared?: readonly string[];
}

export interface Writer {
  /** Holds the locks until the transaction ends. To rule out deadlock, call it once and before writing. */
  lock(locks: Locks): Promise<void>;
  /** Adds the rows whose keys are new, the first of each key, and counts them. */
  insert<Name extends keyof Tables>(table: Name, rows: readonly Tables[Name][]): Promise<number>;
}

export type Work<T> = (db: Queries, writer: Writer) => Promise<T>;

/**
 * What the stores need of a database, whichever it is. Calling it again from inside `work` would wait for ever.
 * `work` may be rolled back and run again, so it must change nothing but the database. Raw SQL names the table that
 * it reads by `sql.table`, which adds the schema.
 */
export interface Database {
  /** Each query sees one state, and the next may see a later one. */
  read<T>(work: (db: Queries) => Promise<T>): Promise<T>;
  /** A read whose time grows with the store. */
  scan<T>(work: (db: Queries) => Promise<T>): Promise<T>;
  /** One transaction, with no other writer between its reads and its writes. */
  write<T>(work: Work<T>): Promise<T>;
  /** One transaction that excludes every `write`, but of its own kind only those that its locks do. */
  writeBeside<T>(work: Work<T>): Promise<T>;
}

export interface PromptRecordRow {
  name: string;
  revision: number;
  /** JSON: the description, tags and metadata. */
  details: string;
  archived_at: number | null;
  deleted_at: number | null;
  last_number: number | null;
}

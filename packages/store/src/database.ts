import type { Ref } from "@x/core";
import type { Kysely } from "kysely";
import type { DocumentTables } from "./documents/migration.js";
import type { FeedbackTables } from "./feedback/tables.js";
import type { PromptRecordRow } from "./prompt-records.js";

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

/** What the stores need of a database, whichever it is. Calling it again from inside `work` would wait for ever. */
export interface Database {
  read<T>(work: (db: Queries) => Promise<T>): Promise<T>;
  /** One transaction, with no other writer between its reads and its writes. */
  write<T>(work: (db: Queries) => Promise<T>): Promise<T>;
}

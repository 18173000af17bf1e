import { setImmediate as breathe } from "node:timers/promises";
import { type Kysely, sql } from "kysely";
import type { Queries, Tables } from "../database.js";

export type Row = Record<string, string | number | null>;
export type TableName = keyof Tables;

/** What an import does about a key that the store has too. */
export type Overlap =
  /** The row belongs to the prompt in its `name`. Two histories cannot be joined row by row, so any news is refused. */
  | "prompt"
  /** Rows that differ are refused. */
  | "equal"
  /** The same, by checksum: other columns may be filled in later. */
  | "checksum"
  /** Either row would do, and the store's stays. */
  | "keep"
  /** The higher `number` holds, so that an import never makes a proof easier. */
  | "higher";

export interface Table<Column = string> {
  readonly key: readonly Column[];
  readonly overlap: Overlap;
}

/** Every table, each after those that it refers to. A new table fails to compile until it is here. */
const described: { readonly [Name in TableName]: Table<keyof Tables[Name]> } = {
  prompts: { key: ["name"], overlap: "prompt" },
  prompt_records: { key: ["name"], overlap: "prompt" },
  contents: { key: ["hash"], overlap: "equal" },
  versions: { key: ["name", "number"], overlap: "prompt" },
  refs: { key: ["name", "kind", "ref"], overlap: "prompt" },
  moves: { key: ["name", "number"], overlap: "prompt" },
  looks: { key: ["key"], overlap: "higher" },
  look_rows: { key: ["key"], overlap: "higher" },
  executions: { key: ["id"], overlap: "checksum" },
  feedback: { key: ["id"], overlap: "checksum" },
  held_examples: { key: ["id"], overlap: "checksum" },
  answers: { key: ["key"], overlap: "keep" },
  tag_sources: { key: ["tag", "feedback_id"], overlap: "equal" },
  tag_answers: { key: ["tag", "key"], overlap: "equal" },
  documents: { key: ["kind", "id"], overlap: "equal" },
  document_sources: { key: ["kind", "id", "feedback_id"], overlap: "equal" },
};

export const tables = Object.entries(described) as [TableName, Table][];

/** For code that treats all tables alike. */
export const untyped = (db: Queries) => db as unknown as Kysely<Record<string, Row>>;

/** One row at a time, by key. The connection runs nothing else until the last is read. */
export async function* rowsOf<Name extends TableName>(db: Queries, name: Name): AsyncIterable<Tables[Name] & Row> {
  const key = sql.join(described[name].key.map((column) => sql.ref(String(column))));
  const query = untyped(db)
    .selectFrom(name as string)
    .selectAll();
  let count = 0;
  for await (const row of query.orderBy(key).stream()) {
    yield row as Tables[Name] & Row;
    // A synchronous driver would otherwise keep a server from answering until the table ends.
    if (++count % 1000 === 0) await breathe();
  }
}

export function keyOf(name: TableName, row: Row): Row {
  return Object.fromEntries((described[name] as Table).key.map((column) => [column, row[column] ?? null]));
}

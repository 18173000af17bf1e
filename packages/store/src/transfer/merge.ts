import { canonicalJson, WhetstoneError } from "@x/core";
import type { Queries } from "../database.js";
import { textLength } from "../parts.js";
import { keyOf, type Row, rowsOf, type Table, type TableName, tables, untyped } from "./tables.js";

export interface ImportResult {
  /** New rows, by table. */
  readonly added: Readonly<Record<string, number>>;
  /** Rows that the store had already. */
  readonly unchanged: number;
  /** Requests that both had cached with different answers. The store's answer stays. */
  readonly keptAnswers: number;
  /** Counts of looks at holdout rows that rose to the export's. */
  readonly raisedLooks: number;
}

/** Copies `source` into `target`, inside the caller's transaction, which a conflict must roll back. */
export async function merge(source: Queries, target: Queries, file: string): Promise<ImportResult> {
  const result = { added: {} as Record<string, number>, unchanged: 0, keptAnswers: 0, raisedLooks: 0 };
  const names = target.selectFrom("prompts").select("name").union(target.selectFrom("prompt_records").select("name"));
  const taken = new Set<unknown>((await names.execute()).map(({ name }) => name));
  const conflicts = new Set<string>();
  const db = untyped(target);

  for (const [name, table] of tables) {
    const { overlap } = table;
    result.added[name] = 0;
    for await (const batch of batches(rowsOf(source, name))) {
      const existing = await lookUp(target, name, table, batch);
      const fresh: Row[] = [];
      for (const row of batch) {
        const key = keyOf(name, row);
        const known = existing.get(JSON.stringify(key));
        if (known && isSame(table, known, row)) result.unchanged++;
        else if (overlap === "prompt" && taken.has(row.name)) conflicts.add(`the prompt ${JSON.stringify(row.name)}`);
        else if (!known) fresh.push(row);
        else if (overlap === "keep") result.keptAnswers++;
        else if (overlap === "higher") {
          const update = db.updateTable(name).set({ number: row.number });
          await update.where((is) => is.and(key)).execute();
          result.raisedLooks++;
        } else conflicts.add(subjectOf(name, key));
      }
      if (conflicts.size > shown) throw conflict(conflicts, file);
      if (fresh.length > 0) await db.insertInto(name).values(fresh).execute();
      result.added[name] += fresh.length;
    }
  }
  if (conflicts.size > 0) throw conflict(conflicts, file);
  await linkFeedback(target);
  return result;
}

function isSame({ overlap }: Table, known: Row, row: Row): boolean {
  if (overlap === "checksum") return known.checksum === row.checksum;
  if (overlap === "higher") return Number(known.number) >= Number(row.number);
  return canonicalJson(known) === canonicalJson(row);
}

async function lookUp(db: Queries, name: TableName, { key }: Table, batch: Row[]): Promise<Map<string, Row>> {
  const [column = "", second] = key;
  const values = batch.map((row) => row[column] ?? null);
  const rows = await untyped(db)
    .selectFrom(name as string)
    .selectAll()
    .where((is) => (second ? is.or(batch.map((row) => is.and(keyOf(name, row)))) : is(column, "in", values)))
    .execute();
  return new Map(rows.map((row) => [JSON.stringify(keyOf(name, row)), row]));
}

/** Bounded in text as well as in rows, since one prompt may be megabytes. */
async function* batches(rows: AsyncIterable<Row>): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  let length = 0;
  for await (const row of rows) {
    batch.push(row);
    length += textLength(row);
    if (batch.length < 200 && length < 2 ** 20) continue;
    yield batch;
    [batch, length] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** One side may have had the feedback, and the other its execution. */
async function linkFeedback(db: Queries): Promise<void> {
  await db
    .updateTable("feedback")
    .from("executions")
    .set(({ ref }) => ({ name: ref("executions.name"), version_id: ref("executions.version_id") }))
    .whereRef("executions.id", "=", "feedback.execution_id")
    .where("feedback.version_id", "is", null)
    .execute();
}

const shown = 20;

const nouns: Partial<Record<TableName, string>> = { executions: "execution", held_examples: "example" };

function subjectOf(table: TableName, key: Row): string {
  if (table === "documents") return `the ${key.kind} document ${JSON.stringify(key.id)}`;
  return `the ${nouns[table] ?? table} ${JSON.stringify(Object.values(key).join(" "))}`;
}

function conflict(conflicts: Set<string>, file: string): WhetstoneError {
  const list = [...conflicts].slice(0, shown).join(", ") + (conflicts.size > shown ? " and more" : "");
  return new WhetstoneError("CONFLICT", `The store and the export differ on ${list}.`, {
    place: { file },
    hint: "Nothing was imported. Import into a new store (--db), which leaves you both.",
  });
}

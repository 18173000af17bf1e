import type { RecordBatch, RecordCounts } from "@x/core";
import { sql } from "kysely";
import type { Locks, Queries, Writer } from "../database.js";
import { parts } from "../parts.js";
import { exampleRow, executionRow, feedbackRow } from "./rows.js";

export async function addRecords(db: Queries, { lock, insert }: Writer, batch: RecordBatch): Promise<RecordCounts> {
  const { executions = [], feedback = [], examples = [] } = batch;
  const arriving = new Set(executions.map(({ id }) => id));
  const wanted = feedback.flatMap(({ executionId: id, version }) =>
    id === undefined || version !== undefined || arriving.has(id) ? [] : id,
  );
  const stored = await storedIds(db, "executions", wanted);
  const awaited = wanted.filter((id) => !stored.has(id));
  await lock(linkLocks([...arriving], awaited));

  const added = {
    executions: await insert("executions", executions.map(executionRow)),
    feedback: await insert("feedback", feedback.map(feedbackRow)),
  };
  for (const part of parts([...arriving, ...wanted])) await link(db, part);

  const quoted = examples.map(({ feedbackId }) => feedbackId);
  const sources = await storedIds(db, "feedback", quoted);
  const held = examples.filter(({ feedbackId }) => sources.has(feedbackId));
  return { ...added, examples: await insert("held_examples", held.map(exampleRow)) };
}

/**
 * Added at once, feedback and its execution would each miss the other. So feedback whose execution is not stored
 * excludes the writers of that id, who do not exclude each other. Ids share 16 locks, since a server has few.
 */
export function linkLocks(arriving: string[], awaited: string[]): Locks {
  const namesOf = (ids: string[]) =>
    [...new Set(ids.map((id) => (id.charCodeAt(id.length - 1) || 0) % 16))].map((slot) => `link ${slot}`);
  return { shared: namesOf(arriving), exclusive: namesOf(awaited) };
}

/** Gives feedback its execution's name and version, whichever of the two came first. */
async function link(db: Queries, executionIds: string[]): Promise<void> {
  const waiting = await db
    .selectFrom("feedback")
    .select("execution_id")
    .distinct()
    .where("execution_id", "in", executionIds)
    // The version, since a test of the name would tempt the planner to read all feedback that is still waiting.
    .where("version_id", "is", null)
    .execute();
  if (waiting.length === 0) return;
  const ids = sql.join(waiting.map((row) => row.execution_id));
  await db
    .updateTable("feedback")
    .from("executions")
    .set(({ ref }) => ({ name: ref("executions.name"), version_id: ref("executions.version_id") }))
    .whereRef("executions.id", "=", "feedback.execution_id")
    .where(sql<boolean>`feedback.execution_id in (${ids}) and executions.id in (${ids})`)
    .where("feedback.version_id", "is", null)
    .execute();
}

export async function storedIds(db: Queries, table: "executions" | "feedback", ids: readonly string[]) {
  const stored = new Set<string>();
  for (const part of parts([...new Set(ids)])) {
    for (const { id } of await db.selectFrom(table).select("id").where("id", "in", part).execute()) stored.add(id);
  }
  return stored;
}

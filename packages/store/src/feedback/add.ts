import type { RecordBatch, RecordCounts } from "@x/core";
import type { Queries } from "../database.js";
import { exampleRow, executionRow, feedbackRow } from "./rows.js";

export async function addRecords(db: Queries, batch: RecordBatch): Promise<RecordCounts> {
  const added = { executions: 0, feedback: 0, examples: 0 };
  for (const part of parts(batch.executions)) {
    const insert = db.insertInto("executions").values(part.map(executionRow));
    added.executions += inserted(await insert.onConflict((conflict) => conflict.doNothing()).execute());
    await link(
      db,
      part.map(({ id }) => id),
    );
  }
  for (const part of parts(batch.feedback)) {
    const insert = db.insertInto("feedback").values(part.map(feedbackRow));
    added.feedback += inserted(await insert.onConflict((conflict) => conflict.doNothing()).execute());
    await link(
      db,
      part.flatMap(({ executionId }) => executionId ?? []),
    );
  }
  for (const part of parts(batch.examples)) {
    const sources = part.map(({ feedbackId }) => feedbackId);
    const found = await db.selectFrom("feedback").select("id").where("id", "in", sources).execute();
    const known = new Set(found.map(({ id }) => id));
    const rows = part.filter(({ feedbackId }) => known.has(feedbackId)).map(exampleRow);
    if (rows.length === 0) continue;
    const insert = db.insertInto("held_examples").values(rows);
    added.examples += inserted(await insert.onConflict((conflict) => conflict.doNothing()).execute());
  }
  return added;
}

/** Gives feedback its execution's name and version, whichever of the two came first. */
async function link(db: Queries, executionIds: string[]): Promise<void> {
  if (executionIds.length === 0) return;
  await db
    .updateTable("feedback")
    .from("executions")
    .set(({ ref }) => ({ name: ref("executions.name"), version_id: ref("executions.version_id") }))
    .whereRef("executions.id", "=", "feedback.execution_id")
    .where("feedback.execution_id", "in", executionIds)
    // The version, since a test of the name would tempt the planner to read all feedback that is still waiting.
    .where("feedback.version_id", "is", null)
    .execute();
}

function inserted(results: readonly { numInsertedOrUpdatedRows?: bigint }[]): number {
  return Number(results[0]?.numInsertedOrUpdatedRows ?? 0);
}

/** Databases bound the parameters of a statement. */
export function* parts<T>(items: readonly T[] = []): Generator<T[]> {
  const size = 1000;
  for (let at = 0; at < items.length; at += size) yield items.slice(at, at + size);
}

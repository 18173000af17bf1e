import type { RecordFilter, Removed } from "@x/core";
import { datasetRowKind } from "@x/core";
import { type Expression, type SqlBool, sql } from "kysely";
import type { Queries } from "../database.js";
import { matching } from "./conditions.js";

export async function removeRecords(db: Queries, filter: RecordFilter, examples: boolean) {
  const unused = sql`not exists (select 1 from ${sql.table("held_examples")} where feedback_id = feedback.id)
    and not exists (select 1 from ${sql.table("document_sources")} where feedback_id = feedback.id and kind = ${datasetRowKind})`;
  const removed = await removeFeedback(db, examples ? matching(filter) : sql`${matching(filter)} and ${unused}`);
  const executions = await db
    .deleteFrom("executions")
    .where(matching(filter))
    .where(sql<SqlBool>`not exists (select 1 from ${sql.table("feedback")} where execution_id = executions.id)`)
    .execute();
  const left = await db
    .selectFrom("feedback")
    .select(({ fn }) => fn.countAll().as("count"))
    .where(matching(filter))
    .executeTakeFirstOrThrow();
  return { executions: deleted(executions), ...removed, kept: Number(left.count) };
}

export async function eraseUser(db: Queries, user: string): Promise<Removed> {
  const theirs = db.selectFrom("executions").select("id").where("user_id", "=", user);
  const feedback = db.selectFrom("feedback").select("id");
  // A union, since for an "or" PostgreSQL would read all feedback.
  const ids = feedback.where("user_id", "=", user).union(feedback.where("execution_id", "in", theirs));
  const removed = await removeFeedback(db, sql`id in ${ids}`);
  await db.deleteFrom("documents").where("user_id", "=", user).execute();
  return { executions: deleted(await db.deleteFrom("executions").where("user_id", "=", user).execute()), ...removed };
}

/** Whatever was made of the feedback goes with it, since nothing could trace it to its user afterwards. */
async function removeFeedback(db: Queries, condition: Expression<SqlBool>): Promise<Omit<Removed, "executions">> {
  const ids = db.selectFrom("feedback").select("id").where(condition);
  const tags = db.selectFrom("tag_sources").select("tag").where("feedback_id", "in", ids);
  const keys = db.selectFrom("tag_answers").select("key").where("tag", "in", tags);
  const answers = deleted(await db.deleteFrom("answers").where("key", "in", keys).execute());
  await db.deleteFrom("tag_answers").where("tag", "in", tags).execute();
  await db.deleteFrom("tag_sources").where("tag", "in", tags).execute();
  const quoting = db.selectFrom("document_sources").select(["kind", "id"]).where("feedback_id", "in", ids);
  await db.deleteFrom("documents").where(sql<SqlBool>`(kind, id) in ${quoting}`).execute();
  const examples = deleted(await db.deleteFrom("held_examples").where("feedback_id", "in", ids).execute());
  return { feedback: deleted(await db.deleteFrom("feedback").where(condition).execute()), examples, answers };
}

function deleted(results: readonly { numDeletedRows: bigint }[]): number {
  return Number(results[0]?.numDeletedRows ?? 0);
}

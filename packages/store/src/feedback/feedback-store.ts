import type { FeedbackFilter, FeedbackStore, RecordFilter, RecordPage } from "@x/core";
import { type Expression, type SqlBool, sql } from "kysely";
import type { Database } from "../database.js";
import { addRecords } from "./add.js";
import { matching } from "./conditions.js";
import { eraseUser, removeRecords } from "./remove.js";
import { toExample, toExecution, toFeedback } from "./rows.js";
import type { FeedbackTables } from "./tables.js";
import { taggedAnswers } from "./tagged-answers.js";

/** @param scrub Clears the database's files of what was deleted. */
export function sqlFeedbackStore(database: Database, scrub?: () => Promise<void>): FeedbackStore {
  const { read, scan, write, writeBeside } = database;

  function page<Table extends "executions" | "feedback" | "held_examples">(
    table: Table,
    query: FeedbackFilter & RecordPage,
  ): Promise<FeedbackTables[Table][]> {
    const statement = sql<FeedbackTables[Table]>`
      select * from ${sql.table(table)} where ${matching(query)} order by at desc, id desc limit ${query.limit}`;
    return read(async (db) => (await statement.execute(db)).rows);
  }

  return {
    add: (batch) => writeBeside((db, writer) => addRecords(db, writer, batch)),
    executions: async (query) => (await page("executions", query)).map(toExecution),
    feedback: async (query) => (await page("feedback", query)).map(toFeedback),
    examples: async (query) => (await page("held_examples", query)).map(toExample),
    async tally(filter) {
      const rows = await scan((db) =>
        db
          .selectFrom("feedback")
          .select(({ fn }) => [
            "type",
            fn.countAll().as("count"),
            fn.sum("severity").as("sum"),
            // PostgreSQL refuses a product too small for a float.
            fn.sum(sql`case when severity < 1e-150 then 0 else severity * severity end`).as("squares"),
          ])
          .where(matching(filter))
          .groupBy("type")
          .execute(),
      );
      return rows.map(({ type, count, sum, squares }) => ({
        type,
        count: Number(count),
        severitySum: Number(sum),
        severitySquares: Number(squares),
      }));
    },
    executedVersions: (filter) => executedVersions(read, filter),
    remove: (filter, { examples = false } = {}) => write((db) => removeRecords(db, filter, examples)),
    async erase(user) {
      const removed = await write((db) => eraseUser(db, user));
      // Also when nothing was found: an earlier erasure may have been cut off here, or the records pruned.
      await scrub?.();
      return removed;
    },
    answersFor: (feedbackIds) => taggedAnswers(database, feedbackIds),
  };
}

/** Hops through the index from one version to the next, where a "distinct" would read an entry for every execution. */
async function executedVersions(read: Database["read"], filter: RecordFilter) {
  const found: { name: string; version: string }[] = [];
  const first = (condition: Expression<SqlBool>, order = sql`name, version_id`) =>
    read(async (db) => {
      const query = sql<(typeof found)[number]>`select name, version_id as version from ${sql.table("executions")}
        where ${condition} order by ${order} limit 1`;
      return (await query.execute(db)).rows[0];
    });
  const after = async ({ name, version }: (typeof found)[number]) =>
    (await first(sql`name = ${name} and version_id > ${version}`)) ??
    (filter.name === undefined ? await first(sql`name > ${name}`) : undefined);
  for (let next = await first(matching({ name: filter.name })); next; next = await after(next)) {
    const isWanted = (filter.version ?? next.version) === next.version;
    if (isWanted && (await first(matching({ ...filter, ...next }), sql`at desc`))) found.push(next);
  }
  return found;
}

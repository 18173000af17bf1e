import type { FeedbackFilter, RecordPage } from "@x/core";
import { type Expression, type SqlBool, sql } from "kysely";

/** A query's condition, for any table of records that has the columns which the query names. */
export function matching(query: FeedbackFilter & Partial<RecordPage>): Expression<SqlBool> {
  const { name, version, type, since, until, after, ids, executionIds } = query;
  const among = (column: string, values: readonly string[]) =>
    values.length === 0 ? sql`1 = 0` : sql`${sql.ref(column)} in (${sql.join(values)})`;
  const conditions = [
    name !== undefined && sql`name = ${name}`,
    version !== undefined && sql`version_id = ${version}`,
    type !== undefined && sql`type = ${type}`,
    since !== undefined && sql`at >= ${since}`,
    // Given two upper bounds, the planner may start from the looser one and read every page before this one again.
    until !== undefined && !(after && after.at < until) && sql`at < ${until}`,
    after !== undefined && sql`(at, id) < (${after.at}, ${after.id})`,
    ids !== undefined && among("id", ids),
    executionIds !== undefined && among("execution_id", executionIds),
  ].filter((condition) => condition !== false);
  return sql<SqlBool>`${sql.join(conditions.length > 0 ? conditions : [sql`1 = 1`], sql` and `)}`;
}

import type { Queries } from "../database.js";
import { required } from "../required.js";

export async function createFeedbackTables({ schema }: Queries): Promise<void> {
  const records = (table: string) =>
    schema
      .createTable(table)
      .addColumn("id", "text", (column) => required(column).primaryKey())
      .addColumn("at", "bigint", required)
      .addColumn("checksum", "text", required);
  const index = (table: string, by: string, columns: string[]) =>
    schema.createIndex(`${table}_by_${by}`).on(table).columns(columns);
  const statements = [
    records("executions")
      .addColumn("name", "text", required)
      .addColumn("version_id", "text", required)
      .addColumn("user_id", "text")
      .addColumn("body", "text", required),
    index("executions", "time", ["at", "id"]),
    index("executions", "name", ["name", "at", "id"]),
    index("executions", "version", ["name", "version_id", "at", "id"]),
    index("executions", "user", ["user_id"]),
    records("feedback")
      .addColumn("type", "text", required)
      .addColumn("severity", "double precision", required)
      .addColumn("execution_id", "text")
      .addColumn("user_id", "text")
      .addColumn("name", "text")
      .addColumn("version_id", "text")
      .addColumn("is_linked", "smallint", required)
      .addColumn("body", "text", required),
    index("feedback", "time", ["at", "id"]),
    index("feedback", "type", ["type", "at", "id"]),
    index("feedback", "name", ["name", "at", "id"]),
    index("feedback", "name_and_type", ["name", "type", "at", "id"]),
    index("feedback", "version", ["name", "version_id", "at", "id"]),
    index("feedback", "execution", ["execution_id"]),
    index("feedback", "user", ["user_id"]),
    records("held_examples").addColumn("feedback_id", "text", required).addColumn("body", "text", required),
    index("held_examples", "time", ["at", "id"]),
    index("held_examples", "feedback", ["feedback_id"]),
    schema
      .createTable("tag_sources")
      .addColumn("tag", "text", required)
      .addColumn("feedback_id", "text", required)
      .addPrimaryKeyConstraint("tag_sources_by_tag", ["tag", "feedback_id"]),
    index("tag_sources", "feedback", ["feedback_id"]),
    schema
      .createTable("tag_answers")
      .addColumn("tag", "text", required)
      .addColumn("key", "text", required)
      .addPrimaryKeyConstraint("tag_answers_by_tag", ["tag", "key"]),
  ];
  for (const statement of statements) await statement.execute();
}

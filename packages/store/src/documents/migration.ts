import type { Queries } from "../database.js";
import { required } from "../required.js";

export async function createDocumentTables({ schema }: Queries): Promise<void> {
  const keyed = (table: string) =>
    schema.createTable(table).addColumn("kind", "text", required).addColumn("id", "text", required);
  const statements = [
    keyed("documents")
      .addColumn("group_id", "text")
      .addColumn("at", "bigint", required)
      .addColumn("revision", "integer", required)
      .addColumn("user_id", "text")
      .addColumn("body", "text", required)
      .addPrimaryKeyConstraint("documents_by_id", ["kind", "id"]),
    schema.createIndex("documents_by_time").on("documents").columns(["kind", "at", "id"]),
    schema.createIndex("documents_by_group").on("documents").columns(["kind", "group_id", "at", "id"]),
    schema.createIndex("documents_by_user").on("documents").column("user_id"),
    keyed("document_sources")
      .addColumn("feedback_id", "text", required)
      .addPrimaryKeyConstraint("document_sources_by_id", ["kind", "id", "feedback_id"])
      .addForeignKeyConstraint("sources_to_documents", ["kind", "id"], "documents", ["kind", "id"], (key) =>
        key.onDelete("cascade"),
      ),
    schema.createIndex("document_sources_by_feedback").on("document_sources").column("feedback_id"),
  ];
  for (const statement of statements) await statement.execute();
}

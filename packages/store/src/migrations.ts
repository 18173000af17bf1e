import { WhetstoneError } from "@x/core";
import type { ColumnDefinitionBuilder } from "kysely";
import type { Queries } from "./database.js";
import { createDocumentTables } from "./documents/migration.js";
import { createFeedbackTables } from "./feedback/migration.js";
import { createPromptRecords } from "./prompt-records.js";
import { required } from "./required.js";

/** A store's format is the count of these that it has had. Add to the end; never change one that was released. */
export const migrations: readonly ((db: Queries) => Promise<void>)[] = [
  createFirstTables,
  createPromptRecords,
  createFeedbackTables,
  createDocumentTables,
];

export function refuseNewerFormat(format: number, file: string): void {
  if (format <= migrations.length) return;
  throw new WhetstoneError(
    "STORE_TOO_NEW",
    `This store has format ${format}, and this release of Whetstone reads up to format ${migrations.length}.`,
    { place: { file }, hint: "Upgrade Whetstone. The store was left as it is." },
  );
}

const primary = (column: ColumnDefinitionBuilder) => column.notNull().primaryKey();

async function createFirstTables({ schema }: Queries): Promise<void> {
  const statements = [
    schema.createTable("prompts").addColumn("name", "text", primary).addColumn("created_at", "bigint", required),
    schema.createTable("contents").addColumn("hash", "text", primary).addColumn("body", "text", required),
    schema
      .createTable("versions")
      .addColumn("name", "text", (column) => required(column).references("prompts.name"))
      .addColumn("number", "integer", required)
      .addColumn("id", "text", required)
      .addColumn("parents", "text", required)
      .addColumn("content_hash", "text", (column) => required(column).references("contents.hash"))
      .addColumn("message", "text")
      .addColumn("author", "text")
      .addColumn("created_at", "bigint", required)
      .addPrimaryKeyConstraint("versions_by_number", ["name", "number"])
      .addUniqueConstraint("versions_by_id", ["name", "id"]),
    schema
      .createTable("refs")
      .addColumn("name", "text", required)
      .addColumn("kind", "text", required)
      .addColumn("ref", "text", required)
      .addColumn("version_id", "text", required)
      .addPrimaryKeyConstraint("refs_by_name", ["name", "kind", "ref"])
      .addForeignKeyConstraint("refs_to_versions", ["name", "version_id"], "versions", ["name", "id"]),
    schema
      .createTable("moves")
      .addColumn("name", "text", (column) => required(column).references("prompts.name"))
      .addColumn("number", "integer", required)
      .addColumn("kind", "text", required)
      .addColumn("ref", "text", required)
      .addColumn("from_id", "text")
      .addColumn("to_id", "text")
      .addColumn("moved_at", "bigint", required)
      .addColumn("reason", "text")
      .addColumn("author", "text")
      .addColumn("is_rollback", "smallint", required)
      .addPrimaryKeyConstraint("moves_by_number", ["name", "number"]),
    schema.createIndex("moves_by_ref").on("moves").columns(["name", "kind", "ref", "number"]),
    schema.createTable("answers").addColumn("key", "text", primary).addColumn("response", "text", required),
    schema.createTable("looks").addColumn("key", "text", primary).addColumn("number", "integer", required),
    schema.createTable("look_rows").addColumn("key", "text", primary).addColumn("number", "integer", required),
  ];
  for (const statement of statements) await statement.execute();
}

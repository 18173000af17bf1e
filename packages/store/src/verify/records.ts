import type { SealedRecord } from "@x/core";
import type { Tables } from "../database.js";
import { toExample, toExecution, toFeedback } from "../feedback/rows.js";
import { rowsOf, type TableName } from "../transfer/tables.js";
import { type Check, hashOrNone, parseOrNone, quoted } from "./check.js";

function checksums<Name extends TableName>(
  table: Name,
  noun: string,
  read: (row: Tables[Name]) => SealedRecord,
): Check {
  return async function* (db) {
    for await (const row of rowsOf(db, table)) {
      const { checksum, ...record } = read(row);
      if (hashOrNone(record) !== checksum) yield `The ${noun} ${quoted(row.id)} does not match its checksum.`;
    }
  };
}

export const checkExecutions = checksums("executions", "execution", toExecution);

export const checkFeedback: Check = async function* (db) {
  yield* checksums("feedback", "feedback", toFeedback)(db);
  // No checksum covers the name and version that were copied from an execution.
  const misfiled = db
    .selectFrom("feedback")
    .innerJoin("executions", "executions.id", "feedback.execution_id")
    .select("feedback.id")
    .where("is_linked", "=", 1)
    .where(({ eb, or, ref }) =>
      or([
        eb("feedback.name", "is distinct from", ref("executions.name")),
        eb("feedback.version_id", "is distinct from", ref("executions.version_id")),
      ]),
    );
  for await (const { id } of misfiled.stream()) {
    yield `The feedback ${quoted(id)} is not filed under its execution's version.`;
  }
};

export const checkExamples: Check = async function* (db) {
  yield* checksums("held_examples", "example", toExample)(db);
  const orphans = db
    .selectFrom("held_examples")
    .leftJoin("feedback", "feedback.id", "held_examples.feedback_id")
    .select("held_examples.id")
    .where("feedback.id", "is", null);
  for await (const { id } of orphans.stream()) yield `The example ${quoted(id)} has outlived its feedback.`;
};

export const checkAnswers: Check = async function* (db) {
  for await (const { key, response } of rowsOf(db, "answers")) {
    if (!parseOrNone(response)) yield `The cached answer ${quoted(key)} is unreadable.`;
  }
};

export const checkDocuments: Check = async function* (db) {
  for await (const { kind, id, body } of rowsOf(db, "documents")) {
    try {
      JSON.parse(body);
    } catch {
      yield `The ${kind} document ${quoted(id)} is unreadable.`;
    }
  }
  const orphans = db
    .selectFrom("document_sources")
    .leftJoin("feedback", "feedback.id", "document_sources.feedback_id")
    .select(["kind", "document_sources.id"])
    .distinct()
    .where("feedback.id", "is", null);
  for await (const { kind, id } of orphans.stream()) {
    yield `The ${kind} document ${quoted(id)} has outlived feedback that it quotes.`;
  }
};

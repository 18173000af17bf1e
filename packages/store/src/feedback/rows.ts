import type { ExampleRecord, ExecutionRecord, FeedbackRecord } from "@x/core";
import type { FeedbackTables, RecordRow } from "./tables.js";

export function executionRow(record: ExecutionRecord): FeedbackTables["executions"] {
  const { id, at, checksum, name, version, user, ...rest } = record;
  return { id, at, checksum, name, version_id: version, user_id: user ?? null, body: JSON.stringify(rest) };
}

export function toExecution(row: FeedbackTables["executions"]): ExecutionRecord {
  return toRecord(row, { name: row.name, version: row.version_id, user: row.user_id });
}

export function feedbackRow(record: FeedbackRecord): FeedbackTables["feedback"] {
  const { id, at, checksum, type, severity, executionId, user, name, version, ...rest } = record;
  return {
    id,
    at,
    checksum,
    type,
    severity,
    execution_id: executionId ?? null,
    user_id: user ?? null,
    name: name ?? null,
    version_id: version ?? null,
    is_linked: name === undefined ? 1 : 0,
    body: JSON.stringify(rest),
  };
}

export function toFeedback(row: FeedbackTables["feedback"]): FeedbackRecord {
  return toRecord(row, {
    type: row.type,
    severity: row.severity,
    executionId: row.execution_id,
    user: row.user_id,
    name: row.is_linked ? null : row.name,
    version: row.is_linked ? null : row.version_id,
  });
}

export function exampleRow({ id, at, checksum, feedbackId, ...rest }: ExampleRecord): FeedbackTables["held_examples"] {
  return { id, at, checksum, feedback_id: feedbackId, body: JSON.stringify(rest) };
}

export function toExample(row: FeedbackTables["held_examples"]): ExampleRecord {
  return toRecord(row, { feedbackId: row.feedback_id });
}

function toRecord<T>({ id, at, checksum, body }: RecordRow, columns: Record<string, unknown>): T {
  const record: Record<string, unknown> = { id, at };
  for (const field in columns) if (columns[field] !== null) record[field] = columns[field];
  try {
    return Object.assign(record, JSON.parse(body), { checksum });
  } catch {
    // Returned as a record that fails its checksum, so that a check can name it and go on to the next.
    return Object.assign(record, { unreadable: body, checksum }) as T;
  }
}

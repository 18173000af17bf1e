import type { FeedbackType } from "@x/core";

/** `body` is the JSON of the fields that have no column, so each field is stored once and the checksum covers it. */
export interface RecordRow {
  id: string;
  at: number;
  checksum: string;
  body: string;
}

export interface FeedbackTables {
  executions: RecordRow & { name: string; version_id: string; user_id: string | null };
  feedback: RecordRow & {
    type: FeedbackType;
    severity: number;
    execution_id: string | null;
    user_id: string | null;
    name: string | null;
    version_id: string | null;
    /** The name and version are no part of the record: they are its execution's, copied here for the indexes. */
    is_linked: 0 | 1;
  };
  held_examples: RecordRow & { feedback_id: string };
  /** A tag stands for one set of feedback records that a run involved. */
  tag_sources: { tag: string; feedback_id: string };
  tag_answers: { tag: string; key: string };
}

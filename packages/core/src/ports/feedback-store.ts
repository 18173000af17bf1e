import type { Example } from "../prompt/prompt.js";
import type { Variables } from "../prompt/template.js";
import type { AnswerCache } from "./run-stores.js";

export type FeedbackType =
  | "USER_POSITIVE"
  | "USER_NEGATIVE"
  | "HALLUCINATION_DETECTED"
  | "TIMEOUT"
  | "PARSE_ERROR"
  | "VALIDATION_FAILED"
  | "CONTEXT_MISSING"
  | "AMBIGUOUS_OUTPUT"
  | "SECURITY_ISSUE"
  | "PERFORMANCE_ISSUE";

/** What every record has. A record is plain JSON, and never changes once it is stored. */
export interface SealedRecord {
  readonly id: string;
  /** Whole milliseconds since 1970. */
  readonly at: number;
  /** `hashOf` the record without this field. */
  readonly checksum: string;
}

/** One use of a prompt's version. */
export interface ExecutionRecord extends SealedRecord {
  readonly name: string;
  /** The version's whole id. */
  readonly version: string;
  readonly user?: string;
  /** The id of the rollout that chose this version for the user. */
  readonly rollout?: string;
  readonly input?: Variables;
  readonly output?: string;
  /** Whether the call gave a usable answer. */
  readonly success: boolean;
  /** The caller stopped the call, as a reader does who leaves a stream. That is no failure. */
  readonly stopped?: boolean;
  readonly error?: string;
  readonly model?: string;
  readonly latencyMs?: number;
  readonly inputTokens?: number;
  readonly outputTokens?: number;
  /** In US dollars. Absent, it is unknown. */
  readonly cost?: number;
  readonly metadata?: Variables;
}

/** A judgement of an execution, or of a version. It has an `executionId`, or a `name` and a `version`, or all three. */
export interface FeedbackRecord extends SealedRecord {
  readonly type: FeedbackType;
  /** From 0 to 1. */
  readonly severity: number;
  readonly executionId?: string;
  readonly name?: string;
  readonly version?: string;
  /** Who gave it. */
  readonly user?: string;
  readonly input?: Variables;
  readonly output?: string;
  /** What the answer should have been. */
  readonly correction?: string;
  readonly comment?: string;
  /** Satisfaction, from 0 to 1. */
  readonly score?: number;
  readonly metadata?: Variables;
}

/** An example that versions hold by reference. It lasts as long as the feedback that it came from. */
export interface ExampleRecord extends SealedRecord, Example {
  readonly feedbackId: string;
}

export interface RecordBatch {
  readonly executions?: readonly ExecutionRecord[];
  readonly feedback?: readonly FeedbackRecord[];
  readonly examples?: readonly ExampleRecord[];
}

export type RecordCounts = { readonly [Kind in keyof RecordBatch]-?: number };

/** Every field that is given must hold. Feedback with no name of its own has its execution's, once that is stored. */
export interface RecordFilter {
  readonly name?: string;
  readonly version?: string;
  /** From this time on. */
  readonly since?: number;
  /** Before this time. */
  readonly until?: number;
}

export interface FeedbackFilter extends RecordFilter {
  readonly type?: FeedbackType;
  /** At most 1,000. */
  readonly executionIds?: readonly string[];
}

/** Records come newest first, and those of one millisecond by falling id. */
export interface RecordPage {
  readonly limit: number;
  /** The last record of the page before. It need not exist any more. */
  readonly after?: Pick<SealedRecord, "at" | "id">;
  /** At most 1,000. */
  readonly ids?: readonly string[];
}

export interface FeedbackTally {
  readonly type: FeedbackType;
  readonly count: number;
  readonly severitySum: number;
  readonly severitySquares: number;
}

export interface Removed extends RecordCounts {
  /** Cached answers that went with the feedback. */
  readonly answers: number;
}

/** Keeps executions, feedback and the examples made of it. Each call is atomic. Callers check and seal the records. */
export interface FeedbackStore {
  /**
   * Stores records as they are, and counts the new ones. A known id is passed over, so a batch can be sent again;
   * so is an example whose feedback is neither stored nor in the batch. Feedback may come before its execution.
   */
  add(batch: RecordBatch): Promise<RecordCounts>;
  executions(query: RecordFilter & RecordPage): Promise<ExecutionRecord[]>;
  feedback(query: FeedbackFilter & RecordPage): Promise<FeedbackRecord[]>;
  examples(query: RecordPage): Promise<ExampleRecord[]>;
  /** One entry for each type that occurs, in no particular order. */
  tally(filter: FeedbackFilter): Promise<FeedbackTally[]>;
  /** The versions that have executions, in no particular order. */
  executedVersions(filter: RecordFilter): Promise<{ name: string; version: string }[]>;
  /**
   * Deletes feedback, then the executions that no feedback is left on. Feedback that has an example is `kept`,
   * unless `examples` says to delete those too.
   */
  remove(filter: RecordFilter, options?: { examples?: boolean }): Promise<Removed & { readonly kept: number }>;
  /** Deletes a user's executions, the feedback by them or on those, and its examples, leaving no copy in a SQLite file. */
  erase(user: string): Promise<Removed>;
  /**
   * The answer cache for a run that involves this feedback. Whatever is read or written through it is deleted with
   * any of those records, and while one of them is missing it keeps nothing.
   */
  answersFor(feedbackIds: readonly string[]): Promise<AnswerCache>;
}

import type { FeedbackRecord, FeedbackType } from "@x/core";

export const feedbackTypes = Object.freeze([
  "USER_POSITIVE",
  "USER_NEGATIVE",
  "HALLUCINATION_DETECTED",
  "TIMEOUT",
  "PARSE_ERROR",
  "VALIDATION_FAILED",
  "CONTEXT_MISSING",
  "AMBIGUOUS_OUTPUT",
  "SECURITY_ISSUE",
  "PERFORMANCE_ISSUE",
] as const satisfies readonly FeedbackType[]);

export function isFailure({ type }: { type: FeedbackType }): boolean {
  return type !== "USER_POSITIVE";
}

/** Screening's note of a suspected injection. It says what somebody sent, and nothing of how the prompt did. */
export function isScreeningNote({ type, metadata }: Pick<FeedbackRecord, "type" | "metadata">): boolean {
  return type === "SECURITY_ISSUE" && metadata?.automatic === true;
}

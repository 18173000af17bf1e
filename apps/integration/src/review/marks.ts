// No caller can write a document, so feedback cannot pass itself off as a reviewer's.
import { type FeedbackRecord, type FeedbackType, findByIds, hashOf, type Store } from "@x/core";

/** One for each piece of feedback that a reviewer gave, under its id. */
export const reviewKind = "review";
/** One for each answer that a reviewer has dealt with, as of its `at`. */
export const handledKind = "review-handled";

export interface ReviewMark {
  readonly type: FeedbackType;
  readonly shareable?: boolean;
}

/** Feedback with no execution gets a stand-in, so that a second review of it replaces the first. */
export const subjectOf = ({ id, executionId }: FeedbackRecord) => executionId ?? hashOf(["feedback", id]);

export function marksOf({ store }: { store: Pick<Store, "documents"> }, kind: string, wanted: readonly string[]) {
  return findByIds((page) => store.documents.list({ kind, ...page }), wanted);
}

// No caller can write a document, so feedback cannot pass itself off as a reviewer's.
import type { Store } from "@x/core";
import { type FeedbackRecord, type FeedbackType, hashOf, limits, type StoredDocument } from "@x/core";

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

export async function marksOf({ store }: { store: Pick<Store, "documents"> }, kind: string, wanted: readonly string[]) {
  const found = new Map<string, StoredDocument>();
  for (let at = 0; at < wanted.length; at += limits.pageRecords) {
    const ids = wanted.slice(at, at + limits.pageRecords);
    for (const mark of await store.documents.list({ kind, ids, limit: ids.length })) found.set(mark.id, mark);
  }
  return found;
}

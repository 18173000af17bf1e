// No caller can write a document, so feedback cannot pass itself off as a reviewer's.
import { type FeedbackRecord, type FeedbackType, findByIds, hashOf, type Store, type StoredDocument } from "@x/core";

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

/** What a reviewer last decided about an answer's row. */
export interface Ruling {
  readonly verdict: "correct" | "approve" | "remove";
  readonly at: number;
}

/** A dismissal leaves an earlier ruling as it is, and carries it on. */
export type HandledMark = Pick<Ruling, "verdict"> | { readonly verdict: "dismiss"; readonly ruling?: Ruling };

export function rulingIn(mark?: StoredDocument): Ruling | undefined {
  const body = mark?.body as HandledMark | undefined;
  if (!mark || !body) return undefined;
  return body.verdict === "dismiss" ? body.ruling : { verdict: body.verdict, at: mark.at };
}

type Context = Parameters<typeof marksOf>[0];

/** Reviewers choose what they look at, so what they say is no sample of what users think. */
export const withoutReviews = (context: Context) => async (page: FeedbackRecord[]) => {
  const reviews = await marksOf(
    context,
    reviewKind,
    page.map(({ id }) => id),
  );
  return page.filter(({ id }) => !reviews.has(id));
};

/** Leaves out the feedback behind a removed row, and users' answers that would replace a reviewer's. */
export const withinRulings = (context: Context) => async (page: FeedbackRecord[]) => {
  const handled = await marksOf(context, handledKind, page.map(subjectOf));
  return page.filter((record) => {
    const ruling = rulingIn(handled.get(subjectOf(record)));
    if (!ruling) return true;
    if (ruling.verdict === "remove") return record.at > ruling.at;
    return record.at <= ruling.at || (record.type !== "USER_POSITIVE" && record.correction === undefined);
  });
};

import type { FeedbackDataset, FeedbackRecord, Page, RecordPage, ReviewItem, TrendStep } from "@x/core";
import { lookUp, optionalVariables, pagesOf, variablesOf } from "@x/core";
import { shapingVersion } from "../feedback/dataset.js";
import type { FeedbackContext } from "../feedback/members.js";
import { feedbackMembers } from "../feedback/members.js";
import type { RecordsContext } from "../feedback/rows.js";
import { feedbackRows, leftOutWarnings } from "../feedback/rows.js";
import { addReview, type Review } from "./add.js";
import { type QueueOptions, reviewQueue } from "./queue.js";
import { feedbackTrend, type TrendOptions } from "./trend.js";

/** Going through answers by hand, as the dashboard does. */
export interface Reviews {
  queue(options?: QueueOptions): Promise<Page<ReviewItem>>;
  /** Takes an answer out of the queue. A later correction or approval of it replaces an earlier one. */
  add(review: Review): Promise<FeedbackRecord | undefined>;
  /** The variables for want of which a review makes no row. */
  missingIn(review: FeedbackRecord): Promise<string[]>;
  trend(options: TrendOptions): Promise<TrendStep[]>;
  /** What `exportFeedback` gives, and how much of it a run on feedback would take. */
  dataset(name: string, options?: { readonly window?: number }): Promise<FeedbackDataset>;
}

export function reviewsOf(context: RecordsContext & Omit<FeedbackContext, "store">): Reviews {
  return {
    queue: (options = {}) => reviewQueue(context, options),
    add: (review) => addReview(context, review),
    async missingIn({ id, name = "" }) {
      const [entry] = await context.records.find([id]);
      const input = entry?.input ?? entry?.execution?.input ?? {};
      const { prompt } = await shapingVersion(context.registry, name);
      return variablesOf(prompt).filter(
        (each) => lookUp(input, each) == null && !optionalVariables(prompt).includes(each),
      );
    },
    trend: (options) => feedbackTrend(context, options),
    async dataset(name, { window } = {}) {
      const { rows, incomplete } = await feedbackMembers(context).exportFeedback(name, { window });
      const { counts } = await feedbackRows(context, await shapingVersion(context.registry, name), window);
      const isPartial = window !== undefined && (await hasMore(context, name, window));
      return {
        rows,
        total: rows.length,
        usable: counts.used,
        ...(incomplete > 0 && { incomplete }),
        warnings: leftOutWarnings(counts),
        ...(isPartial && { isPartial }),
      };
    },
  };
}

async function hasMore({ store }: RecordsContext, name: string, window: number): Promise<boolean> {
  let count = 0;
  const read = (page: RecordPage) => store.feedback.feedback({ name: name.normalize("NFC"), ...page });
  for await (const page of pagesOf(read, { limit: 250 })) {
    count += page.length;
    if (count > window) return true;
  }
  return false;
}

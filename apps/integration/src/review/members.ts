import type { FeedbackDataset, FeedbackRecord, Page, RecordPage, ReviewItem, TrendStep } from "@x/core";
import { pagesOf } from "@x/core";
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
  trend(options: TrendOptions): Promise<TrendStep[]>;
  /** What `exportFeedback` gives, and how much of it a run on feedback would take. */
  dataset(name: string, options?: { readonly window?: number }): Promise<FeedbackDataset>;
}

export function reviewsOf(context: RecordsContext & Omit<FeedbackContext, "store">): Reviews {
  return {
    queue: (options = {}) => reviewQueue(context, options),
    add: (review) => addReview(context, review),
    trend: (options) => feedbackTrend(context, options),
    async dataset(name, { window } = {}) {
      const { rows } = await feedbackMembers(context).exportFeedback(name, { window });
      const { counts } = await feedbackRows(context, await context.registry.get({ name }), window);
      const isPartial = window !== undefined && (await hasMore(context, name, window));
      return {
        rows,
        total: rows.length,
        usable: counts.used,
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

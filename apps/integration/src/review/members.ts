import type { FeedbackDataset, FeedbackRecord, Page, ReviewItem, TrendStep } from "@x/core";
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
  dataset(name: string): Promise<FeedbackDataset>;
}

export function reviewsOf(context: RecordsContext & Omit<FeedbackContext, "store">): Reviews {
  return {
    queue: (options = {}) => reviewQueue(context, options),
    add: (review) => addReview(context, review),
    trend: (options) => feedbackTrend(context, options),
    async dataset(name) {
      const { rows } = await feedbackMembers(context).exportFeedback(name);
      const { counts } = await feedbackRows(context, await context.registry.get({ name }));
      return { rows, total: rows.length, usable: counts.used, warnings: leftOutWarnings(counts) };
    },
  };
}

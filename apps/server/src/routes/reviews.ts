import type { FeedbackDataset, ReviewItem, TrendStep } from "@x/core";
import * as z from "zod";
import { unlessAbsent } from "../errors.js";
import { route } from "../route.js";
import { count, fields, givenTime, key, name, pageOf, paging, sent, time, window } from "../schemas/common.js";
import { feedbackType } from "../schemas/records.js";

const target = z.union([z.strictObject({ feedbackId: key }), z.strictObject({ executionId: key })]);
const words = z.string().optional();
const year = 366 * 86_400_000;

export const reviewRoutes = [
  route({
    id: "getFeedbackTrend",
    summary: "Count feedback by type, in equal steps of time",
    method: "GET",
    path: "/v1/feedback/trend",
    scope: "admin",
    query: z.strictObject({
      name: key.optional(),
      since: givenTime,
      stepMs: z.int().min(1).max(year),
      steps: z.int().min(1).max(100),
    }),
    reply: pageOf(sent<TrendStep>("TrendStep", { at: time, byType: z.record(feedbackType, count), reviews: count })),
    handle: async ({ query }, { whetstone }) => ({ items: await whetstone.reviews.trend(query) }),
  }),
  route({
    id: "listReviewQueue",
    summary: "List the answers that wait for a reviewer, newest first; a page before the last may be empty",
    method: "GET",
    path: "/v1/reviews/queue",
    scope: "admin",
    query: z.strictObject({
      name: key.optional(),
      unrated: z.boolean().optional().describe("Answers with no feedback, in place of those with a failure."),
      errors: z.boolean().optional().describe("Of those, only the last week's calls that ended in an error."),
      cursor: paging.cursor,
    }),
    reply: pageOf(
      sent<ReviewItem>("ReviewItem", {
        subject: z.string(),
        target,
        name: z.string(),
        at: time,
        input: fields,
        output: words,
        error: words,
        type: feedbackType.optional(),
        comment: words,
        correction: words,
      }),
    ),
    handle: ({ query }, { whetstone }) => whetstone.reviews.queue(query),
  }),
  route({
    id: "addReview",
    summary: "Correct, approve or dismiss an answer, or remove its row",
    method: "POST",
    path: "/v1/reviews",
    scope: "admin",
    body: z.strictObject({
      target,
      verdict: z.enum(["correct", "approve", "dismiss", "remove"]),
      seen: time.optional().describe("The item's time. It fails if another reviewer has handled the answer since."),
      correction: words,
      shareable: z.boolean().optional().describe("Clears the row to be sent to other users as an example."),
    }),
    reply: z.object({
      feedbackId: words.describe("Absent for a dismissal or a removal."),
      at: time.optional(),
      missing: z.array(z.string()).optional().describe("The variables for want of which it makes no row."),
    }),
    status: 201,
    async handle({ body, caller }, { whetstone }) {
      const given = await whetstone.reviews.add({ ...body, reviewer: caller.key?.name });
      const missing = given ? await whetstone.reviews.missingIn(given).catch(unlessAbsent) : undefined;
      return { feedbackId: given?.id, at: given?.at, missing: missing?.length ? missing : undefined };
    },
  }),
  route({
    id: "getFeedbackDataset",
    summary: "Get the rows that a prompt's corrections and approvals make",
    method: "GET",
    path: "/v1/feedback/dataset",
    scope: "admin",
    query: z.strictObject({
      name,
      window,
      limit: count.min(1).optional().describe("Only the newest rows. Default: all."),
    }),
    reply: sent<FeedbackDataset>("FeedbackDataset", {
      rows: z.array(fields),
      isPartial: z.boolean().optional(),
      total: count,
      incomplete: count.optional(),
      usable: count,
      warnings: z.array(z.string()),
    }),
    async handle({ query }, { whetstone }) {
      const dataset = await whetstone.reviews.dataset(query.name, query);
      return { ...dataset, rows: dataset.rows.slice(0, query.limit) };
    },
  }),
] as const;

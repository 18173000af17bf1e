import type { Removed } from "@x/core";
import * as z from "zod";
import { route } from "../route.js";
import { count, givenTime, key, pageOf, paging, sent, window } from "../schemas/common.js";
import { executionRecord, feedbackEntry, feedbackType } from "../schemas/records.js";
import { patterns, performance, stats } from "../schemas/reports.js";

const filter = z.strictObject({
  name: key.optional(),
  version: key.optional().describe("A whole id."),
  since: givenTime.optional(),
  until: givenTime.optional(),
});
const feedbackFilter = filter.extend({ type: feedbackType.optional() });

export const feedbackRoutes = [
  route({
    id: "listExecutions",
    summary: "List executions, newest first",
    method: "GET",
    path: "/v1/executions",
    scope: "admin",
    query: filter.extend(paging),
    reply: pageOf(executionRecord),
    async handle({ query }, { whetstone }) {
      return whetstone.records.executions(query);
    },
  }),
  route({
    id: "listFeedback",
    summary: "List feedback, newest first, each with its execution",
    method: "GET",
    path: "/v1/feedback",
    scope: "admin",
    query: feedbackFilter.extend({ executionId: z.array(key).optional(), ...paging }),
    reply: pageOf(feedbackEntry),
    async handle({ query: { executionId: executionIds, ...query } }, { whetstone }) {
      return whetstone.records.list({ ...query, executionIds });
    },
  }),
  route({
    id: "findFeedback",
    summary: "Get feedback by its ids, each with its execution",
    method: "GET",
    path: "/v1/feedback/found",
    scope: "admin",
    query: z.strictObject({ id: z.array(key).max(50) }),
    reply: pageOf(feedbackEntry),
    handle: async ({ query }, { whetstone }) => ({ items: await whetstone.records.find(query.id) }),
  }),
  route({
    id: "getFeedbackStats",
    summary: "Count feedback by type",
    method: "GET",
    path: "/v1/feedback/stats",
    scope: "admin",
    query: feedbackFilter,
    reply: stats,
    handle: ({ query }, { whetstone }) => whetstone.records.stats(query),
  }),
  route({
    id: "getFailurePatterns",
    summary: "Find what failures have in common",
    method: "GET",
    path: "/v1/feedback/patterns",
    scope: "admin",
    query: feedbackFilter.extend({
      window,
      minCount: count.min(1).optional(),
      samples: count.min(1).max(50).optional().describe("How many feedbackIds a pattern has. Default: 3."),
      limit: paging.limit.unwrap().optional(),
    }),
    reply: patterns,
    handle: ({ query }, { whetstone }) => whetstone.records.patterns(query),
  }),
  route({
    id: "listPerformance",
    summary: "Measure each version over its latest executions",
    method: "GET",
    path: "/v1/performance",
    scope: "admin",
    query: filter.extend({ window }),
    reply: pageOf(performance),
    handle: async ({ query }, { whetstone }) => ({ items: await whetstone.records.performance(query) }),
  }),
  route({
    id: "eraseUser",
    summary: "Delete a user's records, and all that was made of them",
    method: "DELETE",
    path: "/v1/users/{user}",
    scope: "admin",
    params: z.object({ user: key }),
    reply: sent<Removed>("Removed", { executions: count, feedback: count, examples: count, answers: count }),
    handle: ({ params }, { whetstone }) => whetstone.records.erase(params.user),
  }),
] as const;

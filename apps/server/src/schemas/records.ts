import type { ApiExecution, ApiFeedback, ApiGap, ApiRecords, ExecutionRecord, FeedbackRecord } from "@x/core";
import { limits } from "@x/core";
import { feedbackTypes } from "@x/integration";
import * as z from "zod";
import { count, fields, givenTime, key, sent, share, taken } from "./common.js";

export const feedbackType = z.enum(feedbackTypes);

const common = {
  id: key.optional().describe("Sending a record again under its id changes nothing. Default: a new one."),
  at: givenTime.optional(),
  user: key.optional(),
  input: fields.optional(),
  output: z.string().optional(),
  metadata: fields.optional(),
};
const execution = {
  ...common,
  name: key,
  version: key.describe("The version's whole id."),
  rollout: key.optional(),
  success: z.boolean().optional(),
  stopped: z.boolean().optional().describe("The caller stopped the call, which is no failure."),
  error: z.string().optional(),
  model: z.string().optional(),
  latencyMs: z.number().min(0).optional(),
  inputTokens: count.optional(),
  outputTokens: count.optional(),
  cost: z.number().min(0).optional(),
};
const feedback = {
  ...common,
  type: feedbackType,
  severity: share.optional(),
  executionId: key.optional().describe("Needed unless there are both a name and a version."),
  name: key.optional(),
  version: key.optional(),
  correction: z.string().optional(),
  comment: z.string().optional(),
  score: share.optional(),
};

export const executionInput = taken<ApiExecution>("ExecutionInput", execution);
export const feedbackInput = taken<ApiFeedback>("FeedbackInput", feedback);

const list = <T>(item: z.ZodType<T>) => z.array(item).meta({ maxItems: limits.pageRecords }).optional();
export const records = taken<ApiRecords>("Records", {
  executions: list(executionInput),
  feedback: list(feedbackInput),
  gaps: list(taken<ApiGap>("Gap", { id: key, rollout: key, dropped: count.min(1) })),
});

const sealed = { id: z.string(), at: givenTime, checksum: z.string() };
export const executionRecord = sent<ExecutionRecord>("Execution", { ...execution, ...sealed, success: z.boolean() });
export const feedbackEntry = sent<FeedbackRecord & { execution?: ExecutionRecord }>("Feedback", {
  ...feedback,
  ...sealed,
  severity: share,
  execution: executionRecord.optional(),
});

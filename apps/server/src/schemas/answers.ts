import * as z from "zod";
import { count } from "./common.js";
import { toolCall } from "./prompt.js";

/** What is said of a model's answer, whether it was executed or only tried. */
export const answerFields = {
  text: z.string(),
  toolCalls: z.array(toolCall),
  finishReason: z.enum(["stop", "length", "tool-calls", "content-filter", "refusal", "other"]).optional(),
  usage: z.object({ inputTokens: count, outputTokens: count }).optional(),
  cost: z.number().optional(),
  latencyMs: z.number(),
  flags: z.array(z.object({ field: z.string(), riskScore: z.number(), rules: z.array(z.string()) })),
};

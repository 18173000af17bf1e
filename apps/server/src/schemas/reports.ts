import type { Health, Whetstone } from "@x/integration";
import * as z from "zod";
import { count, errorCode, interval, sent, time } from "./common.js";
import { feedbackType } from "./records.js";

type Report<Name extends "stats" | "patterns" | "performance"> = Awaited<ReturnType<Whetstone["records"][Name]>>;

const [number, ok] = [z.number(), z.boolean()];

export const stats = sent<Report<"stats">>("FeedbackStats", {
  total: count,
  byType: z.record(feedbackType, count),
  positiveRatio: number.nullable(),
  negativeRatio: number.nullable(),
  meanSeverity: number.nullable(),
  severityDeviation: number.nullable(),
});

export const patterns = sent<Report<"patterns">>("FailurePatterns", {
  failures: count,
  patterns: z.array(
    sent<Report<"patterns">["patterns"][number]>("FailurePattern", {
      type: feedbackType,
      pattern: z.string(),
      count,
      meanSeverity: number,
      firstAt: time,
      lastAt: time,
      feedbackIds: z.array(z.string()),
    }),
  ),
  completeAbove: count,
});

export const performance = sent<Report<"performance">[number]>("VersionPerformance", {
  name: z.string(),
  version: z.string(),
  executions: count,
  stopped: count,
  success: z.object({ rate: number, interval }),
  satisfaction: z.object({ mean: number, interval, rated: count }).nullable(),
  cost: z.object({ total: number, mean: number, priced: count }).nullable(),
  latencyMs: z.object({ mean: number, p50: number, p95: number, p99: number }).nullable(),
});

export const status = z.enum(["ok", "degraded"]);
const dropped = z.object({ full: count, refused: count, closed: count });
export const health = sent<Health>("Health", {
  status,
  store: z.object({ ok, problem: z.string().optional() }),
  recorder: z.object({ ok, queued: count, queuedBytes: count, written: count, dropped }),
  cache: z.object({ ok, prompts: count, stale: count }),
  config: z.object({ ok, problem: z.string().optional() }),
  model: z.object({ ok, id: z.string().optional(), calls: count, failures: count, code: errorCode.optional() }),
});

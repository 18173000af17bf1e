import type { Rollout, RolloutArm, RolloutEstimate, RolloutEvent, RolloutGuardrail, RolloutSettings } from "@x/core";
import * as z from "zod";
import { count, interval, type Shape, sent, time } from "./common.js";
import { fieldsOf } from "./config.js";

const ends = ["promoted", "rolled-back", "inconclusive", "stopped"] as const;
export const rolloutState = z.enum(["proposed", "running", ...ends]);

const ratio = z.union([z.number(), z.literal(false)]);
const mean = z.number().nullable();
const estimate = { users: count, lift: mean, interval: interval.nullable() } satisfies Shape<RolloutEstimate>;
const arm = sent<RolloutArm>("RolloutArm", {
  version: z.string(),
  number: count,
  users: count,
  scored: count,
  rated: count,
  score: mean,
  rating: mean,
  executions: count,
  errors: count,
  latencyMs: mean,
  cost: mean,
});
const guardrail = sent<RolloutGuardrail>("RolloutGuardrail", {
  name: z.enum(["errors", "latency", "cost", "ratings"]),
  state: z.enum(["off", "waiting", "ok", "breached"]),
  limit: mean,
  baseline: mean,
  candidate: mean,
});
const event = sent<RolloutEvent>("RolloutEvent", {
  at: time,
  type: z.enum(["proposed", "started", "records-dropped", "cannot-learn", "ratings-ignored", "often-stopped", ...ends]),
  message: z.string(),
  evidence: z.object({ ...estimate, dropped: z.number(), guardrail: guardrail.optional() }),
});

export const rollout = sent<Rollout>("Rollout", {
  beside: z.array(z.object({ name: z.string(), baseline: z.string(), candidate: z.string() })).optional(),
  ...estimate,
  id: z.string(),
  name: z.string(),
  label: z.string(),
  state: rolloutState,
  settings: sent<RolloutSettings>("RolloutSettings", {
    ...(fieldsOf("rollout", (field) => field) as Shape<RolloutSettings>),
    maxLatencyRatio: ratio,
    maxCostRatio: ratio,
  }),
  reason: z.string().optional(),
  run: z.string().optional(),
  createdAt: time,
  startedAt: time.optional(),
  checkedAt: time.optional(),
  endedAt: time.optional(),
  baseline: arm,
  candidate: arm,
  confidence: z.number(),
  history: z.array(z.object({ ...estimate, at: time })),
  guardrails: z.array(guardrail),
  sampleRatio: z.object({ observed: mean, mismatch: z.boolean() }),
  dropped: z.number(),
  unassigned: count,
  events: z.array(event),
});

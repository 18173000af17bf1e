import type {
  Outcomes,
  RunAnswer,
  RunCandidate,
  RunPrompt,
  RunRecipe,
  RunResult,
  RunRow,
  RunScore,
  RunSummary,
  StoredRun,
} from "@x/core";
import * as z from "zod";
import { count, errorCode, fields, interval, type Shape, sent, time } from "./common.js";

const [number, text, flag] = [z.number().optional(), z.string().optional(), z.boolean().optional()];

const promptFailure = z.enum([
  "too-long",
  "cut-off",
  "filtered",
  "refused",
  "rejected",
  "invalid-output",
  "step-limit",
]);
const cause = z.enum([...promptFailure.options, "provider", "scorer", "task"]);
const outcomes = sent<Outcomes>("Outcomes", {
  answered: count,
  failedByPrompt: count,
  failedByProvider: count,
  causes: z.array(z.object({ cause, rows: count, problem: z.string(), hint: z.string() })),
});
const result = sent<RunResult>("RunResult", {
  sentence: z.string(),
  rows: count,
  errors: count,
  outcomes: z.array(outcomes).optional(),
  score: number,
  interval,
  confidence: z.number(),
  verdict: z.enum(["better", "worse", "mixed", "not-proven"]).optional(),
  baseline: number,
  candidate: number,
  lift: number,
  fixed: number,
  broken: number,
  gradedByModel: z.literal(true).optional(),
  costRatio: number,
  latencyRatio: number,
  perRow: z.object({ cost: z.number().nullable(), tokens: z.number().nullable() }).optional(),
  candidateModel: z.string().optional(),
  withoutModel: z.object({ majority: z.number(), nearestNeighbour: z.number(), regression: number }).optional(),
});
const recipe = sent<RunRecipe>("RunRecipe", {
  data: z.object({ source: text, rows: count, hash: z.string() }),
  scorers: z.record(z.string(), z.string()),
  primary: z.string(),
  prompts: z.array(z.string()),
  judge: text,
  task: text,
  seed: z.number(),
  repeat: count,
  maxSteps: count.optional(),
});

const score = sent<RunScore>("RunScore", {
  name: z.string(),
  rows: count,
  score: z.number(),
  interval,
  baseline: number,
  lift: number,
});

const phase = z.enum(["evaluate", "search", "prove", "draft"]);
const summary = {
  id: z.string(),
  kind: z.enum(["evaluate", "compare", "improve"]),
  state: z.enum(["queued", "running", "done", "failed", "cancelled"]),
  origin: z.enum(["direct", "queue", "self-improvement"]),
  name: text,
  prompts: z.array(sent<RunPrompt>("RunPrompt", { name: text, version: text, number })),
  model: z.string(),
  createdAt: time,
  startedAt: time.optional(),
  endedAt: time.optional(),
  cancelling: flag,
  progress: z.object({ phase, done: count, cached: count, total: count }).optional(),
  budget: z.object({ calls: number, tokens: number, cost: number }).optional(),
  calls: count,
  tokens: count,
  cost: z.number().nullable(),
  result: result.optional(),
  recipe: recipe.optional(),
  error: z.object({ code: errorCode.optional(), message: z.string() }).optional(),
  rowsPruned: flag,
} satisfies Shape<RunSummary>;
const candidate = sent<RunCandidate>("RunCandidate", {
  origin: z.string(),
  calls: count,
  score: number,
  rows: count,
  rejected: text,
  chosen: flag,
  diff: text,
});

export const runSummary = sent<RunSummary>("RunSummary", summary);
export const run = sent<StoredRun>("Run", {
  ...summary,
  warnings: z.array(z.string()),
  settings: z.object({ scorer: text, optimizer: text, expected: text, group: text }).optional(),
  diff: text,
  candidates: z.array(candidate).optional(),
  scores: z.array(score).optional(),
  confusion: z.object({ labels: z.array(z.string()), counts: z.array(z.array(count)) }).optional(),
  erased: flag,
});
export const outcome = z.enum(["passed", "failed", "fixed", "broken", "same", "errored"]);
const answer = {
  output: text,
  score: number,
  reason: text,
  failure: promptFailure.optional(),
  error: text,
  scores: z.record(z.string(), z.number()).optional(),
  trace: z.array(fields).optional(),
  context: z.array(z.string()).optional(),
  usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }).optional(),
  cost: number,
  latencyMs: number,
};

export const runRow = sent<RunRow>("RunRow", {
  number: count,
  input: fields,
  expected: text,
  group: text,
  columns: fields.optional(),
  outcome,
  answers: z.array(sent<RunAnswer>("RunAnswer", { ...answer, repeats: z.array(z.object(answer)).optional() })),
});

const side = z.object({ expected: text, output: text, score: number });
const moved = z.array(z.object({ input: fields, before: side, after: side })).readonly();
const part = z.enum(["data", "scorers", "model", "prompt", "judge", "task", "settings"]);

export const runChanges = z.object({
  changed: z.array(z.object({ what: part, before: z.string(), after: z.string() })).readonly(),
  unknown: z.array(part).readonly(),
  rows: z.object({ shared: count, onlyBefore: count, onlyAfter: count, relabelled: count }),
  scores: z
    .object({ before: z.number(), after: z.number(), lift: z.number(), interval: interval.readonly() })
    .optional(),
  fixed: moved,
  broken: moved,
});

import { limits, type RunRequest } from "@x/core";
import * as z from "zod";

const ref = z.string().min(1).max(1000);
const column = z.string().min(1).max(limits.nameLength);
const text = z.string().min(1).max(limits.promptDetailsLength);
const records = z.array(z.record(z.string(), z.unknown())).min(1).max(limits.dataRows);
const by = z.array(column).max(1000).readonly().optional();
const margin = z.number().min(0).lt(1);

const common = {
  prompt: ref,
  data: z.union(
    [records, z.literal("feedback"), z.templateLiteral(["dataset:", z.string()])],
    'Give a list of records, "dataset:NAME" or "feedback"',
  ),
  expected: column.optional(),
  group: column.optional(),
  scorer: text.optional(),
  scorers: z.array(text).min(1).max(50).readonly().optional(),
  primary: text.optional(),
  repeat: z.int().min(1).max(100).optional(),
  maxSteps: z.int().min(1).max(100).optional(),
  budget: z
    .strictObject({ calls: z.int().min(0), tokens: z.int().min(0), cost: z.number().min(0) })
    .partial()
    .optional(),
  seed: z.int().min(0).max(1e9).optional(),
};

/** What `runs.start` takes. It may come over HTTP, so no field may name a file, an address, a model or code. */
export const runRequestSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("evaluate"), ...common }),
  z.strictObject({ kind: z.literal("compare"), ...common, candidate: ref, margin: margin.optional(), by, keep: by }),
  z.strictObject({
    kind: z.literal("improve"),
    ...common,
    holdout: records.optional(),
    optimizer: z.string().min(1).max(1000).optional(),
    criteria: text.optional(),
    margin: margin.optional(),
    by,
    keep: by,
    maxLength: z.int().min(1).optional(),
    target: z.number().min(0).max(1).optional(),
    patience: z.int().min(1).optional(),
    proof: z.enum(["full", "sequential"]).optional(),
  }),
]) satisfies z.ZodType<RunRequest>;

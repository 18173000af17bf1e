import * as z from "zod";

const day = 86_400;
const ratio = z
  .union([z.number().min(1), z.literal("auto"), z.literal(false)], 'Give a number from 1, "auto" or false')
  .default("auto");

export const rolloutConfig = z.strictObject({
  share: z.number().gt(0).lt(1).default(0.5),
  test: z.enum(["sequential", "z-test"]).default("sequential"),
  alpha: z.number().min(1e-6).max(0.05).default(0.05),
  sampleSize: z.int().min(20).default(1000),
  windowSeconds: z
    .number()
    .min(0.001)
    .max(365 * day)
    .default(3600),
  graceSeconds: z
    .number()
    .min(0)
    .max(365 * day)
    .default(300),
  silentScore: z.number().min(0).max(1).default(0.5),
  maxUsers: z.int().min(1).max(1e9).default(100_000),
  maxDays: z.number().gt(0).max(365).default(14),
  maxErrorIncrease: z.union([z.number().min(0).lt(1), z.literal(false)]).default(0.02),
  maxLatencyRatio: ratio,
  maxCostRatio: ratio,
});

export type RolloutConfig = z.output<typeof rolloutConfig>;

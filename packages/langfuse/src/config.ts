import * as z from "zod";

const scoreRule = z.union(
  [
    z.literal("ignore"),
    z
      .strictObject({ worst: z.number(), best: z.number() })
      .refine(({ worst, best }) => worst !== best, "They are equal"),
    z.strictObject({ categories: z.record(z.string(), z.number().min(0).max(1)) }),
  ],
  'A rule is "ignore", { worst, best } or { categories }, which rates each from 0 to 1',
);

// With null, a patch takes a rule away.
export const langfuseConfig = z.strictObject({ scores: z.record(z.string(), scoreRule.nullable()).default({}) });

export type ScoreRule = z.output<typeof scoreRule>;

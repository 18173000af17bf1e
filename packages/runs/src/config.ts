import * as z from "zod";

export const runsConfig = z.strictObject({
  maxCalls: z.int().min(1).default(25_000),
  keep: z.int().min(1).max(100_000).default(1000),
  keepRows: z.int().min(0).max(100_000).default(50),
  leaseSeconds: z.number().min(1).max(3600).default(30),
});

export type RunsConfig = z.output<typeof runsConfig>;

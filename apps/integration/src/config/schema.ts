import { langfuseConfig } from "@x/langfuse";
import { rolloutConfig } from "@x/rollouts";
import { runsConfig } from "@x/runs";
import { servingSchema } from "@x/serving";
import * as z from "zod";
import { improvementConfig } from "./improvement.js";

const days = z.number().min(1).max(36_500).optional();

/** It can be changed over HTTP, so no field may name a file, an address, a model or code. */
export const configSchema = z.strictObject({
  ...servingSchema.shape,
  rollout: rolloutConfig.prefault({}),
  runs: runsConfig.prefault({}),
  improvement: improvementConfig.prefault({}),
  retention: z.strictObject({ recordDays: days, cacheDays: days }).prefault({}),
  langfuse: langfuseConfig.prefault({}),
});

export type Config = z.output<typeof configSchema>;
export type ConfigInput = z.input<typeof configSchema>;

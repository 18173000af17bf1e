import * as z from "zod";
import { improvementConfig, runsConfig } from "./improvement.js";
import { langfuseConfig } from "./langfuse.js";
import { rolloutConfig } from "./rollout.js";
import { recordingConfig, screeningConfig, servingConfig } from "./serving.js";

/** It can be changed over HTTP, so no field may name a file, an address, a model or code. */
export const configSchema = z.strictObject({
  serving: servingConfig.prefault({}),
  screening: screeningConfig.prefault({}),
  recording: recordingConfig.prefault({}),
  rollout: rolloutConfig.prefault({}),
  runs: runsConfig.prefault({}),
  improvement: improvementConfig.prefault({}),
  langfuse: langfuseConfig.prefault({}),
});

export type Config = z.output<typeof configSchema>;
export type ConfigInput = z.input<typeof configSchema>;

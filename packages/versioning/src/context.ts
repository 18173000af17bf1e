import type { Clock, JsonSchema, PromptStore } from "@x/core";

export interface Context {
  readonly store: PromptStore;
  readonly clock: Clock;
  readonly metadataSchema?: JsonSchema;
}

import type { Clock, DocumentStore, JsonSchema, Prompt, PromptStore } from "@x/core";

export interface Context {
  readonly store: PromptStore;
  readonly documents: DocumentStore;
  readonly clock: Clock;
  readonly metadataSchema?: JsonSchema;
  readonly admit?: (name: string, prompt: Prompt) => Promise<void>;
}

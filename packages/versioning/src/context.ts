import type { Clock, PromptStore } from "@x/core";

export interface Context {
  readonly store: PromptStore;
  readonly clock: Clock;
}

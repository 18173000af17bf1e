import type { Prompt } from "@x/core";
import type { Candidate } from "@x/optimizer";
import type { Run } from "../run.js";
import type { LoadedPrompt } from "../sources.js";
import type { Allowance } from "./allowance.js";

/** Where `evaluate`, `compare` and `improve` meet their stored run. */
export interface RunHooks {
  readonly id: string;
  /** Stands in for the run's own budget, where processes share one. */
  readonly allowance?: Allowance;
  /** Called once the input has passed every check, before anything is spent or stored. */
  begin(run: Run, prompts: readonly LoadedPrompt[]): Promise<void>;
  /** `chosen` comes with the last call. */
  readonly onHistory?: (history: readonly Candidate[], chosen?: Prompt) => void;
}

export type Hooked<Options> = Options & { readonly hooks: RunHooks };

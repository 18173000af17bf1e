import type {
  Budget,
  Model,
  Prompt,
  RunCandidate,
  RunProgress,
  RunPrompt,
  RunRecipe,
  RunSummary,
  VersionInfo,
} from "@x/core";

/** One process's part of a queued run's budget. */
export interface Allowance {
  readonly budget: Budget;
  /** The model, with each call charged to the stored run before it is sent. */
  guard(model: Model): Model;
  /** Gives back what was charged and not spent. */
  settle(): Promise<void>;
}

/** What the keeper of a run needs to know of it while it is performed. */
export interface LiveRun {
  readonly model: Model;
  /** What it has spent, and warned of, so far. */
  report?(): Pick<RunSummary, "calls" | "tokens" | "cost"> & { readonly warnings: readonly string[] };
  warn?(warning: string): void;
  /** The ids of the feedback that it draws on. Whatever may quote it is erased with any of them. */
  sources?(): readonly string[];
  recipe?(): RunRecipe;
  /** Throws if its budget cannot be applied, as with dollars and a model that has no price. */
  checkBudget?(): void;
}

/** A prompt that a run measures. */
export interface Subject {
  readonly prompt: Prompt;
  readonly name?: string;
  readonly version?: Pick<VersionInfo, "id" | "number">;
  /** The ids of the feedback that its examples came from. */
  readonly sources?: readonly string[];
}

/** A prompt that a search tried. */
export interface Attempt extends Pick<RunCandidate, "origin" | "calls" | "score" | "rows" | "rejected"> {
  readonly prompt: Prompt;
  /** The other prompts of a program. */
  readonly beside?: Readonly<Record<string, Prompt>>;
  readonly scoredAt?: number;
  readonly chosen?: boolean;
}

/** Where the function that performs a run meets its stored record. */
export interface RunHooks {
  readonly id: string;
  /** Stands in for the run's own budget, where processes share one. */
  readonly allowance?: Allowance;
  /** Call it once the input has passed every check, before anything is spent or stored. */
  begin(run: LiveRun, prompts: readonly Subject[]): Promise<void>;
  /** The original comes first. In the last call, one is `chosen`. */
  readonly onHistory?: (history: readonly Attempt[]) => void;
  /** Hears which versions hold the baseline and the candidate of an improvement. */
  readonly onVersions?: (versions: readonly RunPrompt[]) => void;
}

export type Hooked<Options> = Options & { readonly hooks: RunHooks };

/** What a caller may give any run. */
export interface Watching<Progress extends RunProgress = RunProgress> {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

import type { Store } from "@x/core";
import type { Redact } from "@x/feedback";
import type { Registry } from "@x/versioning";
import type { ScoreRule } from "./config.js";

/** All that the translation uses of its host. */
export interface LangfuseContext {
  readonly store: Pick<Store, "prompts" | "feedback" | "documents">;
  /** Over `store.prompts`. */
  readonly registry: Registry;
  /** Whole milliseconds since 1970. */
  now(): number;
  /** How to read a score, by its name. */
  scoreRules(): Promise<Readonly<Record<string, ScoreRule | null>>>;
  /** What every text of a record goes through before it is stored. */
  currentRedact(): Promise<Redact | undefined>;
  /** The id of the version of this prompt that a rollout is trying, and that therefore cannot be deleted. */
  candidateOf(name: string): Promise<string | undefined>;
}

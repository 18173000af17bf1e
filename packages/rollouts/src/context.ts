import type { FeedbackRecord, Move, RunResult, Store } from "@x/core";
import type { Registry } from "@x/versioning";
import type { RolloutConfig } from "./config.js";

/** What happened in a rollout of `prompt`, for metrics and alerts. */
export type RolloutUpdate = { readonly prompt: string } & (
  | { readonly event: "start" }
  | { readonly event: "observation"; readonly arm: "baseline" | "candidate" }
  | { readonly event: "completion"; readonly outcome: "better" | "worse" | "not-proven"; readonly message: string }
  | { readonly event: "warning"; readonly message: string }
);

/** What an offline run measured of a candidate, as multiples of the baseline's. */
export type Measured = Pick<RunResult, "costRatio" | "latencyRatio">;

/** All that rollouts use of their host. */
export interface RolloutContext {
  readonly store: Pick<Store, "documents" | "feedback">;
  readonly registry: Pick<Registry, "info" | "get" | "history" | "setLabel" | "fastForward" | "setsOf">;
  /** Whole milliseconds since 1970. */
  now(): number;
  newId(): string;
  /** The settings that a new rollout does not name itself. */
  defaults(): Promise<RolloutConfig>;
  /** The host's own reviewers, whose feedback counts on any number of users' answers. */
  trustedUsers(): Promise<readonly string[]>;
  /** Those of these records that may decide a rollout. */
  counted(feedback: FeedbackRecord[]): Promise<FeedbackRecord[]>;
  /** The run that found this candidate better than this baseline, which are ids of versions. */
  findProof(name: string, baseline: string, candidate: string): Promise<{ id: string; result?: Measured } | undefined>;
  /** Why a label must not make this move without a person. */
  objection(move: Pick<Move, "name" | "from" | "to">): Promise<string | undefined>;
  onUpdate(update: RolloutUpdate): void;
}

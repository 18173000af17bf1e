import type { RunRequest, Store } from "@x/core";
import type { RunsConfig } from "./config.js";
import type { RunHooks, Watching } from "./hooks.js";
import type { Outcome } from "./outcome.js";

export type Records = readonly Record<string, unknown>[];

type Without<T, Key extends string> = T extends unknown ? Omit<T, Key> : never;

/** A request without its rows. */
export type BareRequest = Without<RunRequest, "data" | "holdout"> & {
  /** The version of a stored dataset that they came from, as `dataset:NAME@NUMBER`. */
  readonly dataset?: string;
};

export interface Performing extends Watching {
  readonly data: Records;
  readonly holdout?: Records;
  readonly hooks: RunHooks;
  /** The request is only being checked, and `hooks.begin` will throw. */
  readonly isCheck?: boolean;
}

/** Fixes what a request refers to, so that a worker does later what was checked now. */
export type PinRequest = (
  request: BareRequest,
  data: RunRequest["data"],
) => Promise<{ readonly request: BareRequest; readonly data: Records; readonly warnings: readonly string[] }>;

/** All that runs use of their host. */
export interface RunsContext {
  /** Without `jobs`, a worker finds queued runs by itself, and none is spread. */
  readonly store: Pick<Store, "documents"> & Partial<Pick<Store, "jobs">>;
  /** Does what a queued request says. */
  perform(request: BareRequest, given: Performing): Promise<Outcome>;
  readonly pin: PinRequest;
  config(): Promise<RunsConfig>;
  /** Whole milliseconds since 1970. */
  now(): number;
  newId(): string;
  /** Those of these ids whose feedback is in the store. */
  storedFeedback(ids: readonly string[]): Promise<string[]>;
}

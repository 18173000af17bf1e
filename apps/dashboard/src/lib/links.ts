// The addresses by which one section leads to another.
import type { RunKind } from "@x/client";
import { href } from "./route.js";

export const promptHref = (name: string) => href(["prompts", name]);
export const runHref = (id: string) => href(["runs", id]);
export const rolloutHref = (id: string) => href(["rollouts", id]);
export const blindTestHref = (id?: string) => href(id ? ["judging", id] : ["judging"]);
export const runsHref = (name?: string) => href(["runs"], { name });
export const rolloutsHref = (name?: string) => href(["rollouts"], { name });

interface NewRun {
  readonly kind?: RunKind;
  readonly name?: string;
  /** Versions' numbers. */
  readonly version?: number;
  readonly candidate?: number;
  /** `feedback`, or `dataset:NAME`. */
  readonly data?: string;
  readonly scorer?: string;
  readonly calls?: number;
}

/** The form that starts a run, filled in. */
export const newRunHref = (given: NewRun = {}) => href(["runs", "new"], { ...given });

export const newBlindTestHref = (given: Omit<NewRun, "kind" | "data"> = {}) => href(["judging", "new"], { ...given });
export const datasetHref = (name?: string) => href(name ? ["datasets", name] : ["datasets"]);

import type { Rollout } from "@x/core";

/** Every prompt that a rollout tests, its own first, with the ids of its two versions. */
export function membersOf({ name, baseline, candidate, beside = [] }: Rollout) {
  return [{ name, baseline: baseline.version, candidate: candidate.version }, ...beside];
}

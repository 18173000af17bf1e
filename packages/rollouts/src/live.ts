import type { LiveRollout } from "@x/core";
import type { RolloutContext } from "./context.js";

export const liveKind = "live-rollout";

export async function liveRollout({ store }: RolloutContext, name: string): Promise<LiveRollout | undefined> {
  return (await store.documents.get<LiveRollout>(liveKind, name))?.body;
}

/** What a set's documents have beside what serving needs. */
export interface StoredLive extends LiveRollout {
  readonly others?: readonly { readonly name: string; readonly baseline: string }[];
}

/** A rollout whose set has been moved is served no more, though only its next check ends it. */
export async function servedRollout(context: RolloutContext, name: string): Promise<LiveRollout | undefined> {
  const stored: StoredLive | undefined = await liveRollout(context, name);
  if (!stored?.others) return stored;
  const { others, ...live } = stored;
  for (const other of others)
    if ((await context.registry.history(other.name, live.label))[0]?.to !== other.baseline) return undefined;
  return live;
}

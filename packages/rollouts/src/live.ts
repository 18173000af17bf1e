import type { LiveRollout } from "@x/core";
import type { RolloutContext } from "./context.js";

export const liveKind = "live-rollout";

export async function liveRollout({ store }: RolloutContext, name: string): Promise<LiveRollout | undefined> {
  return (await store.documents.get<LiveRollout>(liveKind, name))?.body;
}

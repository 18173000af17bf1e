import type { Context } from "../context.js";

/** The little that serving needs of a running rollout. There is at most one for a prompt, under the prompt's name. */
export interface LiveRollout {
  readonly id: string;
  readonly label: string;
  /** Version ids. */
  readonly baseline: string;
  readonly candidate: string;
  readonly share: number;
}

export const liveKind = "live-rollout";

export async function liveRollout({ store }: Context, name: string): Promise<LiveRollout | undefined> {
  return (await store.documents.get<LiveRollout>(liveKind, name))?.body;
}

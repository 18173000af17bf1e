import { type DocumentChange, hashOf, type Rollout } from "@x/core";
import type { Context } from "../context.js";
import type { Unit } from "./unit.js";

/** One document for each user of a running rollout. Erasing the user deletes it, and so does the rollout's end. */
export const userKind = "rollout-user";

export interface UserBody extends Unit {
  readonly user: string;
  /** Where their window ended, once they are scored. */
  readonly scoredUntil?: number;
}

/** It also orders the users of one millisecond, and is unrelated to the hash that gives them their arms. */
export const userKey = ({ id }: Rollout, user: string) => hashOf([id, user]).slice(0, 32);

/** The users who wait for their score, listed by their first request. */
export const waitingGroup = ({ id }: Rollout) => `${id}:waiting`;

export function userChange(rollout: Rollout, body: UserBody, expected: number | null): DocumentChange {
  const first = body.requests[0];
  const group = first ? waitingGroup(rollout) : rollout.id;
  const { user } = body;
  return {
    kind: userKind,
    id: userKey(rollout, user),
    group,
    at: first?.at ?? rollout.createdAt,
    user,
    expected,
    body,
  };
}

export async function forgetUsers({ store }: Pick<Context, "store">, rollout: Rollout): Promise<void> {
  for (const group of [waitingGroup(rollout), rollout.id]) await store.documents.remove({ kind: userKind, group });
}

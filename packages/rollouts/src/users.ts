import { type DocumentChange, findByIds, hashOf, type Rollout } from "@x/core";
import type { RolloutContext } from "./context.js";
import type { Unit } from "./unit.js";

/** One document for each user of a running rollout. Erasing the user deletes it, and so does the rollout's end. */
export const userKind = "rollout-user";
/** Notes of the records that were stored since the last check. */
export const arrivalKind = "rollout-arrival";

export interface UserBody extends Unit {
  readonly user: string;
  /** Where their window ended by their application's clock, once they are scored. */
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

export function usersByKey({ store }: Pick<RolloutContext, "store">, keys: readonly string[]) {
  return findByIds((page) => store.documents.list<UserBody>({ kind: userKind, ...page }), keys);
}

export async function forgetUsers({ store }: Pick<RolloutContext, "store">, rollout: Rollout): Promise<void> {
  for (const group of [waitingGroup(rollout), rollout.id]) await store.documents.remove({ kind: userKind, group });
  await store.documents.remove({ kind: arrivalKind, group: rollout.id });
}

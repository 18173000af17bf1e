import { type DocumentChange, type Rollout, WhetstoneError } from "@x/core";
import type { RolloutContext } from "./context.js";
import type { Decision } from "./decide.js";
import type { Tally } from "./tally.js";

export const rolloutKind = "rollout";

/** What only a running rollout has. */
export interface Progress {
  readonly tally: Tally;
  /** How often the label had moved at the start. */
  readonly moves: number;
  /** Executions before these times were read: once when fresh, and once more when the stragglers were in. */
  fresh: number;
  swept: number;
  /** How often feedback was passed over because its giver had already counted for another user. */
  passedOver?: number;
  /** It is final once it is stored. Whoever reads it next carries it out. */
  decision?: Decision;
}

export interface Stored {
  rollout: Rollout;
  readonly progress?: Progress;
  /** Null before the first write. */
  revision: number | null;
}

export type Running = Required<Stored>;

export async function load({ store }: RolloutContext, id: string): Promise<Stored> {
  const found = typeof id === "string" && (await store.documents.get<Omit<Stored, "revision">>(rolloutKind, id));
  if (found) return { ...found.body, revision: found.revision };
  throw new WhetstoneError("NOT_FOUND", `No rollout has the id "${id}".`, { hint: "List the rollouts to find it." });
}

export async function findRunning({ store }: Pick<RolloutContext, "store">, id: string): Promise<Running | undefined> {
  const found = await store.documents.get<Omit<Running, "revision">>(rolloutKind, id);
  return found?.body.progress && { ...found.body, revision: found.revision };
}

/** Writes the rollout and the other changes, or nothing if somebody else wrote first. Then load it again. */
export async function save(
  context: Pick<RolloutContext, "store">,
  stored: Stored,
  others: readonly DocumentChange[] = [],
): Promise<boolean> {
  const { revision, ...body } = stored;
  const { id, name, createdAt } = body.rollout;
  const change = { kind: rolloutKind, id, group: name, at: createdAt, expected: revision, body };
  const saved = await context.store.documents.write([change, ...others]);
  if (saved) stored.revision = (revision ?? 0) + 1;
  return saved;
}

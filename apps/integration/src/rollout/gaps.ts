import type { Context } from "../context.js";

/** Records of a rollout that an application had to drop. */
export interface Gap {
  /** Reporting a gap again under its id changes nothing. */
  readonly id: string;
  readonly rollout: string;
  readonly dropped: number;
}

export const gapKind = "rollout-gap";

export async function reportGap({ store, options }: Context, { id, rollout, dropped }: Gap): Promise<void> {
  const at = Math.floor((options.clock ?? Date.now)());
  await store.documents.write([{ kind: gapKind, id, group: rollout, at, expected: null, body: { dropped } }]);
}

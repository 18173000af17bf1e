import type { Gap } from "@x/core";
import type { RolloutContext } from "./context.js";

export const gapKind = "rollout-gap";

/** At most 1,000, in one transaction. */
export async function reportGaps(
  { store, now }: Pick<RolloutContext, "store" | "now">,
  gaps: readonly Gap[],
): Promise<void> {
  const at = now();
  while (gaps.length > 0) {
    const known = await store.documents.list({ kind: gapKind, ids: gaps.map(({ id }) => id), limit: gaps.length });
    const seen = new Set(known.map(({ id }) => id));
    const changes = gaps
      .filter(({ id }) => !seen.has(id) && seen.add(id))
      .map(({ id, rollout, dropped }) => ({
        kind: gapKind,
        id,
        group: rollout,
        at,
        expected: null,
        body: { dropped },
      }));
    if (changes.length === 0 || (await store.documents.write(changes))) return;
  }
}

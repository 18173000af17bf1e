import type { Gap } from "@x/core";
import type { ServingContext } from "./context.js";

/** Counts the dropped records of each rollout until the store has taken note. */
export function createGaps(context: ServingContext) {
  const counts = new Map<string, number>();
  /** Once a gap was sent, its count is fixed: the write may have landed even if it failed. */
  const sent: Gap[] = [];
  return {
    get pending() {
      return counts.size + sent.length > 0;
    },
    add: (rollout: string) => void counts.set(rollout, (counts.get(rollout) ?? 0) + 1),
    async report(): Promise<void> {
      const resend = async () => {
        for (let gap = sent[0]; gap; gap = sent[0]) await context.reportGaps([gap]).then(() => sent.shift());
      };
      await resend();
      for (const [rollout, dropped] of counts) sent.push({ id: context.newId(), rollout, dropped });
      counts.clear();
      await resend();
    },
  };
}

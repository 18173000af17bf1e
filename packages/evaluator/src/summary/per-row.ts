import { totalSpending } from "@x/runner";
import type { RowResult } from "../row-result.js";

/** What one answer takes on average, whether it was made now or came from the cache. `null` is unknown. */
export interface PerRow {
  /** Input and output together. */
  readonly tokens: number | null;
  /** In US dollars. */
  readonly cost: number | null;
  readonly latencyMs: number | null;
}

export function perRowOf(all: readonly RowResult[]): PerRow {
  // A request that was turned away has no reply to measure.
  const results = all.filter(({ output, failure }) => !failure || output !== undefined);
  const { usage, cost, latencyMs } = totalSpending(results);
  const mean = (total?: number) => (total === undefined ? null : total / results.length);
  return {
    tokens: mean(usage && usage.inputTokens + usage.outputTokens),
    cost: mean(cost),
    latencyMs: mean(latencyMs),
  };
}

import type { ModelResponse } from "@x/core";

export type Spending = Pick<ModelResponse, "usage" | "cost" | "latencyMs">;

/** The sum of each measure. One that any part lacks is unknown, since a partial sum would pass for the whole. */
export function totalSpending(parts: readonly Spending[]): Spending {
  const sum = (read: (part: Spending) => number | undefined) => {
    let total = 0;
    for (const part of parts) total += read(part) ?? Number.NaN;
    return parts.length === 0 || Number.isNaN(total) ? undefined : total;
  };
  const inputTokens = sum((part) => part.usage?.inputTokens);
  const outputTokens = sum((part) => part.usage?.outputTokens);
  return {
    usage: inputTokens === undefined || outputTokens === undefined ? undefined : { inputTokens, outputTokens },
    cost: sum((part) => part.cost),
    latencyMs: sum((part) => part.latencyMs),
  };
}

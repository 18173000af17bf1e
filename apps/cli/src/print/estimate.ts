import { counted } from "@x/core";
import type { ImproveEstimate } from "@x/integration";

export function estimateLines({ model, split, calls, callsPerRow, tokens, cost }: ImproveEstimate): string[] {
  const rounded = (count: number) => Number(count.toPrecision(2)).toLocaleString("en");
  const dollars = (amount: number) => `$${amount.toFixed(amount < 1 ? 4 : 2)}`;
  const range = cost && (cost[1] === 0 ? "nothing" : `about ${cost.map(dollars).join(" to ")}`);
  return [
    `Rows    ${split.train} to learn from, ${split.validation} to choose on, ${split.holdout} to prove on`,
    `Calls   at most ${calls.total}: ${calls.search} to search, ${calls.proof} to prove, the rest for retries`,
    ...(callsPerRow.candidate > callsPerRow.baseline
      ? [
          `        a row takes ${callsPerRow.baseline} with the prompt, and up to ${callsPerRow.candidate} with a candidate`,
        ]
      : []),
    `Tokens  about ${rounded(tokens[0])} to ${rounded(tokens[1])}`,
    `Cost    ${range ?? "unknown; give a price with --prices"} (${model})`,
    `Nothing was run. Cached answers would make it less than ${counted(calls.total, "call")}.`,
  ];
}

import { expect, test } from "vitest";
import { costOf, mostCostOf, type Price } from "./price.js";

const price: Price = {
  input: 3,
  output: 15,
  cacheRead: 0.3,
  cacheWrite: 3.75,
  tiers: [
    { above: 500_000, input: 10, output: 40 },
    { above: 200_000, input: 6, output: 22.5, cacheRead: 0.6, cacheWrite: 7.5 },
  ],
};

test.each([
  ["plain tokens", { inputTokens: 1000, outputTokens: 100 }, 0.0045],
  ["reasoning, which the output already holds", { inputTokens: 1000, outputTokens: 100, reasoningTokens: 90 }, 0.0045],
  ["cached tokens", { inputTokens: 1000, outputTokens: 0, cacheReadTokens: 600, cacheWriteTokens: 200 }, 0.00153],
  ["an input at the edge of a tier", { inputTokens: 200_000, outputTokens: 0 }, 0.6],
  ["the whole call in its tier", { inputTokens: 300_000, outputTokens: 1000, cacheReadTokens: 100_000 }, 1.2825],
  ["a tier with no cache rates", { inputTokens: 600_000, outputTokens: 0, cacheReadTokens: 100_000 }, 6],
])("prices %s", (_, usage, dollars) => {
  expect(costOf(usage, price)).toBeCloseTo(dollars, 10);
  expect(mostCostOf(usage, price)).toBeGreaterThanOrEqual(costOf(usage, price));
});

test("the most that a call can cost has all of its input written to the cache", () => {
  expect(mostCostOf({ inputTokens: 1000, outputTokens: 100 }, price)).toBeCloseTo(0.00525, 10);
});

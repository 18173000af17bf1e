import type { Row } from "@x/evaluator";
import { expect, test } from "vitest";
import { seemsLower } from "./kept-scores.js";

const results = (marks: string) =>
  [...marks].map((mark) => ({ row: {} as Row, score: 1, scores: { kept: Number(mark) } }));

test.each([
  ["11111111", "11100011", true],
  ["11111111", "11111011", false],
  ["10101010", "01010101", false],
  ["1111111111111111", `1111111111111100${"10".repeat(20)}`, true],
])("from %s to %s, a loss is suspected: %s", (before, after, lower) => {
  expect(seemsLower("kept", results(before), results(after))).toBe(lower);
});

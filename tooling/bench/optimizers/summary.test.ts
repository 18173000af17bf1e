import { expect, test } from "vitest";
import type { Cell } from "./cell.js";
import { markdownOf } from "./markdown.js";
import { plotOf } from "./plot.js";
import { summarize } from "./summary.js";

function cell(method: string, budget: number, seed: number, right: number | "fails"): Cell {
  const id = { method, side: method === "auto" ? "ours" : "peer", kind: "search", task: "t", seed, budget } as const;
  if (right === "fails") return { ...id, failure: "No luck." };
  const count = { calls: budget, writerCalls: 0, repeats: 0, inputTokens: 0, outputTokens: 0 };
  const scores = Array.from({ length: 20 }, (_, row) => Number(row < right));
  const holdout = { scores, unparsed: 0, count };
  return { ...id, instruction: "", examples: 0, rewritten: false, search: count, holdout };
}

test("ours at half the largest budget meets each peer at its best", () => {
  const cells = [cell("a", 100, 0, 14), cell("a", 200, 0, 12), cell("auto", 100, 0, 10), cell("auto", 200, 0, 20)];
  expect(summarize(cells).targets).toMatchObject([
    { method: "auto", budget: 100, peer: "a", peerBudget: 100, lift: expect.closeTo(-0.2) },
  ]);
});

test("a method with a failed or missing run gets no score", () => {
  const cells = [cell("a", 100, 0, 20), cell("a", 100, 1, "fails"), cell("b", 100, 0, 20)];
  const markdown = markdownOf("a script", summarize(cells));
  expect(markdown).toContain("| `a` at 100 | failed in 1 of 2 |");
  expect(markdown).toContain("| `b` at 100 | only 1 of 2 runs |");
  expect(markdown).toContain("t 1: No luck.");
  expect(markdown).not.toContain("100.0");
});

test("over many runs, the interval shows how the runs differ", () => {
  const cells = Array.from({ length: 10 }, (_, seed) => cell("a", 100, seed, seed % 2 ? 20 : 0));
  const [low, high] = summarize(cells).lines[0]?.figures?.interval ?? [0, 0];
  expect(high - low).toBeGreaterThan(0.5);
});

test("the plot has a point for each budget, higher for the higher score", () => {
  const plot = plotOf("<a script>", summarize([cell("auto", 50, 0, 10), cell("auto", 100, 0, 20)]));
  expect(plot).toContain('points="288.0,184.0 520.0,44.0"');
  expect(plot).not.toContain("<a script>");
});

import { definePrompt, scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { evaluate, rankCells, rowsOf, summarize, tableOf } from "./index.js";

const rowsFor = (count: number) =>
  rowsOf(tableOf(Array.from({ length: count }, (_, n) => ({ n, expected: `answer ${n}` }))), { variables: ["n"] });
const cell = (count: number, model: string, cost: number, isRight: (n: number) => boolean) => ({
  prompt: "p",
  model,
  ...summarize(
    rowsFor(count).map((row, n) => ({ row, score: Number(isRight(n)), cost, output: "" })),
    {},
  ),
});
const standings = (count: number) =>
  rankCells([
    cell(count, "large", 9, () => true),
    cell(count, "medium", 3, (n) => n !== 0),
    cell(count, "small", 1, (n) => n % 2 === 0),
  ]).cells;

test("the cheapest cell that is proven no worse than the best is marked", () => {
  expect(standings(300)).toMatchObject([
    { best: true, beats: [2], cheapest: false },
    { beats: [2], noWorse: true, cheapest: true },
    { beats: [], noWorse: false, cheapest: false },
  ]);
});

test("few rows prove no cell close to the best, and a win that one test would grant is not granted among many", () => {
  expect(standings(12)).toMatchObject([{ beats: [], cheapest: true }, { noWorse: false }, { noWorse: false }]);
  expect(rankCells(standings(12).filter(({ model }) => model !== "medium")).cells[0]?.beats).toEqual([1]);
});

test("repeats are sampled apart, give a pass rate, and count as one piece of evidence", async () => {
  const rows = rowsFor(20);
  const run = (repeat: number, isRight: (n: number, sample?: number) => boolean) =>
    evaluate(definePrompt("{{n}}"), {
      rows,
      repeat,
      model: scriptedModel(({ messages, sample }) =>
        isRight(Number(messages[0]?.content), sample) ? `answer ${messages[0]?.content}` : "no",
      ),
    });
  const unsteady = await run(4, (n, sample) => n > 4 || !sample);
  expect(unsteady).toMatchObject({ rows: 20, repeats: { times: 4, unsteady: 5 } });
  expect(unsteady.results[0]).toMatchObject({ passRate: 0.25, score: 0.25 });
  expect((await run(5, (n) => n > 4)).interval).toEqual((await run(1, (n) => n > 4)).interval);
  await expect(run(0, () => true)).rejects.toThrow("from 1 to 100");
});

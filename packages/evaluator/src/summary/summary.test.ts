import { definePrompt, scriptedModel, seededRandom } from "@x/core";
import { expect, test } from "vitest";
import { compareEvaluations, evaluate, type Row, rowsOf, summaryTables, tableOf } from "../index.js";

const prompt = definePrompt("{{n}}");
const rowsFor = (count: number, columns: (n: number) => object = () => ({}), group?: string) =>
  rowsOf(tableOf(Array.from({ length: count }, (_, n) => ({ n, expected: "yes", ...columns(n) }))), {
    variables: ["n"],
    group,
  });
const answering = (answer: (n: number) => string) =>
  scriptedModel(({ messages }) => answer(Number(messages[0]?.content)));
const rightOn = (rows: Row[], isRight: (n: number) => boolean, by?: string) =>
  evaluate(prompt, { rows, by, model: answering((n) => (isRight(n) ? "yes" : "no")) });
const scoring = (rows: Row[], isRight: (n: number) => boolean) => ({
  results: rows.map((row, n) => ({ row, score: Number(isRight(n)) })),
});

test.each([
  ["groups", rowsFor(200, (n) => ({ user: Math.floor(n / 20) }), "user"), 100],
  ["copies", rowsFor(200, (n) => ({ n: n % 10 })), 5],
])("ten %s give the exact interval of five in ten", async (_, rows, right) => {
  const { score, interval } = await rightOn(rows, (n) => n < right);
  expect(score).toBe(0.5);
  expect(interval).toEqual([expect.closeTo(0.187, 2), expect.closeTo(0.813, 2)]);
});

test("level scores prove no worse only on enough rows, and moreRows says how many", () => {
  const level = (count: number) => {
    const side = scoring(rowsFor(count), (n) => n % 2 === 0);
    return compareEvaluations(side, side, { margin: 0.02 });
  };
  const { noWorse, moreRows = 0 } = level(50);
  expect(noWorse).toBe(false);
  expect(moreRows).toBeLessThan(250);
  expect(level(50 + moreRows)).toMatchObject({ verdict: "not-proven", noWorse: true, moreRows: undefined });
});

test("a loss as large as the margin is seldom proven no worse", () => {
  const [rows, random] = [rowsFor(200), seededRandom(1)];
  const trials = Array.from({ length: 400 }, () => {
    const draws = rows.map(() => random());
    const [before, after] = [
      scoring(rows, (n) => (draws[n] ?? 0) < 0.7),
      scoring(rows, (n) => (draws[n] ?? 0) > 0.1 && (draws[n] ?? 0) < 0.75),
    ];
    return [0.05, 0.15].map((margin) => compareEvaluations(before, after, { margin }).noWorse);
  });
  expect(trials.filter(([atMargin]) => atMargin).length).toBeLessThan(16);
  expect(trials.filter(([, wider]) => wider).length).toBeGreaterThan(300);
});

test("a withheld verdict is never no worse, and a margin is a share", () => {
  const rows = rowsFor(400);
  const broken = { results: rows.map((row, n) => (n < 50 ? { row } : { row, score: 1 })) };
  expect(
    compareEvaluations(
      scoring(rows, () => true),
      broken,
      { margin: 0.1 },
    ).noWorse,
  ).toBe(false);
  expect(() => compareEvaluations(broken, broken, { margin: 2 })).toThrow(/0\.02/);
});

test("a measure that any row lacks is unknown", async () => {
  const usage = { inputTokens: 4, outputTokens: 2 };
  const model = scriptedModel(({ messages }) => ({
    text: "yes",
    usage,
    cost: messages[0]?.content === "0" ? 1 : undefined,
  }));
  expect((await evaluate(prompt, { rows: rowsFor(3), model })).perRow).toEqual({
    tokens: 6,
    cost: null,
    latencyMs: null,
  });
});

test("a row counts under each of its tags, and other columns keep their commas", async () => {
  const cells = ["a, b", '["b"]', ["b", "b"], ""];
  const rows = rowsFor(4, (n) => ({ Tags: cells[n], city: "Paris, Texas" }));
  const result = await rightOn(rows, (n) => n === 0, "tags");
  expect(result.by?.slices).toMatchObject([
    { value: "", rows: 1, score: 0 },
    { value: "b", rows: 3, score: 1 / 3 },
    { value: "a", rows: 1, score: 1 },
  ]);
  expect(
    compareEvaluations(
      result,
      scoring(rows, () => true),
      { by: "city" },
    ).by?.slices,
  ).toMatchObject([{ value: "Paris, Texas", lift: 0.75 }]);
});

test("77 labels are shown as their worst confusions", async () => {
  const rows = rowsFor(231, (n) => ({ expected: `label ${n % 77}` }));
  const model = answering((n) => (n % 77 === 5 ? "Label 6." : n === 0 ? "No idea" : `label ${n % 77}`));
  const result = await evaluate(prompt, { rows, model });
  expect(result.confusion?.counts[5]?.[6]).toBe(3);
  expect(summaryTables(result)[1]?.rows).toEqual([
    [{ text: "label 5" }, "3", "0.0%", { text: "label 6" }, "3"],
    [{ text: "label 0" }, "3", "66.7%", "(no label)", "1"],
  ]);
});

test("a label whose five rows all break is proven worse, though larger labels changed too", () => {
  const records = Array.from({ length: 405 }, (_, n) => ({ n, expected: n < 5 ? "fraud" : `label ${n % 4}` }));
  const rows = rowsOf(tableOf(records), { variables: ["n"] });
  const side = (isRight: (n: number) => boolean) => ({
    results: rows.map((row, n) => ({ row, score: Number(isRight(n)) })),
  });
  const [before, after] = [side((n) => n < 5 || n % 3 > 0), side((n) => n >= 5 && n % 31 > 0)];
  expect(compareEvaluations(before, after)).toMatchObject({ verdict: "mixed", harmed: [{ value: "fraud", rows: 5 }] });
});

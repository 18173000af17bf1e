import { definePrompt, scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { compareEvaluations, evaluate, labelsOf, numberMatch, type Row, rowsOf, tableOf } from "./index.js";

const prompt = definePrompt("{{n}}");
const rowsFor = (numbers: number[]) =>
  rowsOf(tableOf(numbers.map((n) => ({ n, expected: "yes" }))), { variables: ["n"] });
const upTo = (count: number) => [...Array(count).keys()];
const answering = (answer: (n: number) => string) =>
  scriptedModel(({ messages }) => answer(Number(messages[0]?.content)));
const rightOn = (rows: Row[], isRight: (n: number) => boolean) =>
  evaluate(prompt, { rows, model: answering((n) => (isRight(n) ? '"Yes."' : "no")) });
const fail = (): never => {
  throw new Error("Broken.");
};

test("a failed call or scorer is an error, not a wrong answer", async () => {
  const model = answering((n) => (n === 0 ? fail() : String(n)));
  const result = await evaluate(prompt, {
    rows: rowsFor(upTo(10)),
    model,
    scorer: ({ output }) => (output === "1" ? fail() : { score: 1 }),
  });
  expect(result).toMatchObject({ rows: 10, errors: 2, score: 1 });
  expect(result.results.slice(0, 2).map((each) => each.error?.code)).toEqual(["MODEL_FAILED", "SCORER_FAILED"]);
});

test("a model that fails on everything is not asked about every row", async () => {
  const model = answering(fail);
  await expect(evaluate(prompt, { rows: rowsFor(upTo(500)), model })).rejects.toThrow(/Broken/);
  expect(model.requests).toHaveLength(32);
});

test("a score outside 0 to 1 is refused", async () => {
  await expect(
    evaluate(prompt, { rows: rowsFor([1]), model: answering(String), scorer: () => ({ score: 7 }) }),
  ).rejects.toThrow(/row 1: .*7/);
});

test("the verdict follows the paired rows", async () => {
  const rows = rowsFor(upTo(100));
  const [weak, strong, near] = [
    await rightOn(rows, (n) => n < 50),
    await rightOn(rows, (n) => n < 60),
    await rightOn(rows, (n) => n > 4 && n < 58),
  ];
  expect(compareEvaluations(weak, strong)).toMatchObject({
    verdict: "better",
    baseline: 0.5,
    candidate: 0.6,
    broken: [],
  });
  expect(compareEvaluations(strong, weak).verdict).toBe("worse");
  expect(compareEvaluations(weak, strong, { alpha: 1e-4 }).verdict).toBe("not-proven");
  expect(compareEvaluations(weak, near).verdict).toBe("not-proven");
  expect(compareEvaluations(weak, near).moreRows).toBeGreaterThan(500);
});

test("copies of a row prove no more than the row", async () => {
  const rows = rowsFor(upTo(200).map((n) => n % 20));
  expect(compareEvaluations(await rightOn(rows, (n) => n < 10), await rightOn(rows, (n) => n < 13)).verdict).toBe(
    "not-proven",
  );
});

test.each([
  ["It costs $1,200.50.", "1200.5", 1],
  ["5 - 8 = -3", "#### -3", 1],
  ["pages 5-3", "-3", 0],
  ["no idea", "4", 0],
])("number scores %j against %j", async (output, expected, score) => {
  expect((await numberMatch()({ output, expected, input: {}, columns: {} })).score).toBe(score);
});

test("labels are told from free text", () => {
  const withAnswers = (answer: (n: number) => string) =>
    rowsOf(tableOf(upTo(30).map((n) => ({ n, expected: answer(n) }))), { variables: ["n"] });
  expect(labelsOf(withAnswers((n) => (n < 10 ? "rare" : "common")))).toEqual(["common", "rare"]);
  expect(labelsOf(withAnswers((n) => `answer ${n}`))).toBeUndefined();
});

test("a history column that is there for another prompt is not given to one without a place for it", async () => {
  const records = [{ n: 1, history: [{ role: "user", content: "before" }], expected: "yes" }];
  const rows = rowsOf(tableOf(records), { variables: ["n", "history"] });
  expect(await rightOn(rows, (n) => n === 1)).toMatchObject({ errors: 0, score: 1 });
});

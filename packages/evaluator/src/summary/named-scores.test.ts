import { definePrompt, scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import {
  checkNames,
  compareEvaluations,
  createGates,
  evaluate,
  fieldsMatch,
  rowsOf,
  type Scorer,
  scorerSet,
  scorersNamed,
  tableOf,
} from "../index.js";
import { csvReport } from "../report/rows.js";

const prompt = definePrompt("{{n}}");
const rowsFor = (count: number, expected: (n: number) => unknown) =>
  rowsOf(tableOf(Array.from({ length: count }, (_, n) => ({ n, expected: expected(n) }))), { variables: ["n"] });
const answering = (answer: (n: number) => string) =>
  scriptedModel(({ messages }) => answer(Number(messages[0]?.content)));
const invoices = rowsFor(40, (n) => ({ id: n, total: 5, ...(n < 10 && { tax: 1 }) }));
const run = async (answer: (n: number) => object | undefined, primary?: string) => {
  const scorer = scorerSet(await scorersNamed(["valid=json", "fields"]), primary);
  return {
    scorer,
    ...(await evaluate(prompt, { rows: invoices, scorer, model: answering((n) => JSON.stringify(answer(n)) ?? "no") })),
  };
};
const failures = (conditions: string[], result: Parameters<ReturnType<typeof createGates>>[0]) =>
  createGates(conditions, { comparing: "verdict" in result })(result).map(({ failure }) => failure);

test("each score has an interval over the rows whose answer has it", async () => {
  const result = await run((n) => (n === 39 ? undefined : { id: n, total: n % 2 ? 5 : 6, ...(n < 20 && { tax: 1 }) }));
  expect(result.primary).toBe("fields");
  expect(result.scores).toMatchObject({
    valid: { score: 39 / 40, rows: 40 },
    "fields.id": { score: 39 / 40, rows: 40 },
    "fields.total": { score: 19 / 40, rows: 40 },
    "fields.tax": { score: 1, rows: 10 },
  });
  expect(result.scores["fields.tax"]?.interval.map((end) => end.toFixed(1))).toEqual(["0.7", "1.0"]);
  expect([...csvReport(result)][0]).toContain('"score:valid","score:fields","score:fields.id"');
  expect(failures(["fields.id=below:0.9", "fields.total=below:0.9", "below:0.9"], result)).toEqual([
    undefined,
    "fields.total: The score is 47.5%, below 90.0%.",
    expect.stringMatching(/^fields: The score is [^:]*$/),
  ]);
});

test("a further score can decide", async () => {
  expect((await run((n) => ({ id: n }), "fields.id")).score).toBe(1);
  expect(() => checkNames(scorerSet({ fields: fieldsMatch() }, "fields.tax"), invoices)).toThrow("30 of the 40 rows");
  await expect(run(() => ({}), "feilds")).rejects.toThrow('There is no score "feilds"');
});

test("a gain that costs a kept score is mixed", async () => {
  const before = await run((n) => ({ id: n }), "fields.total");
  const after = await run(() => ({ total: 5 }), "fields.total");
  const plain = compareEvaluations(before, after, { scorer: before.scorer });
  expect(plain).toMatchObject({ verdict: "better", scores: { "fields.id": { lift: -1 } } });
  expect(failures(["fields.id=worse", "not-better"], plain)).toEqual([expect.stringContaining("is worse"), undefined]);
  expect(compareEvaluations(before, after, { scorer: before.scorer, keep: ["valid", "fields.id"] })).toMatchObject({
    verdict: "mixed",
    harmed: [{ by: "score", value: "fields.id" }],
  });
});

test("a scorer of your own may give further scores, and one out of range is refused", async () => {
  const scorer: Scorer = Object.assign(
    ({ output }: { output: string }) => ({ score: 1, scores: { tone: Number(output) / 2 } }),
    { id: "mine" },
  );
  const result = await evaluate(prompt, { rows: rowsFor(3, String), scorer, model: answering(String) });
  await expect(evaluate(prompt, { rows: rowsFor(4, String), scorer, model: answering(String) })).rejects.toThrow(
    "row 4: The scorer mine returned",
  );
  expect(result).toMatchObject({ scores: { "mine.tone": { score: 0.5, rows: 3 } } });
});

test("labels get precision, recall and macro F1, from the answer that a step extracts", async () => {
  // Of 30 cats 6 are called dogs, and of 10 dogs 2 get no label.
  const rows = rowsFor(40, (n) => (n < 30 ? "cat" : "dog"));
  const model = answering((n) => `So: ${n < 24 ? "cat" : n < 38 ? "dog" : "fish"}`);
  const result = await evaluate(prompt, { rows, model, scorer: scorerSet(await scorersNamed(["after:So: | exact"])) });
  const { precision, recall, "macro-f1": f1 } = result.labels ?? {};
  expect(precision?.score).toBeCloseTo((1 + 8 / 14) / 2);
  expect(recall?.score).toBeCloseTo(0.8);
  expect(f1?.score).toBeCloseTo((48 / 54 + 16 / 24) / 2);
  expect(failures(["macro-f1=below:0.8", "recall=below:0.8"], result)).toEqual([
    expect.stringContaining("77.8%"),
    undefined,
  ]);
});

test.each([[["exact", "regex:."]], [["regex:."]]])(
  "a scorer that ignores the answer makes no label right: %j",
  async (scorers) => {
    const rows = rowsFor(20, (n) => (n % 2 ? "cat" : "dog"));
    const { labels } = await evaluate(prompt, {
      rows,
      model: answering(() => "cat"),
      scorer: scorerSet(await scorersNamed(scorers)),
    });
    expect(labels?.recall.score).toBe(0.5);
  },
);

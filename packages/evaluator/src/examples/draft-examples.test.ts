import { createBudget, definePrompt, type ModelRequest, scriptedModel, withBudget } from "@x/core";
import { expect, test } from "vitest";
import { draftExamples, draftWarning, tableOf } from "../index.js";

const prompt = definePrompt("Route: {{text}}");
const eight = ({ sample }: ModelRequest) =>
  Array.from({ length: 8 }, (_, at) => JSON.stringify({ text: `case ${sample}-${at}` })).join("\n");

test("labels get equal shares, and rows are marked until someone clears the mark", async () => {
  const { records, shortfall } = await draftExamples(prompt, {
    model: scriptedModel(eight),
    count: 21,
    labels: ["a", "b"],
  });
  expect(shortfall).toBeUndefined();
  expect(["a", "b"].map((label) => records.filter((record) => record.expected === label).length)).toEqual([11, 10]);
  expect(draftWarning(tableOf(records))).toMatch(/^21 of the 21 rows are model-labelled/);
  expect(draftWarning(tableOf(records.map((record) => ({ ...record, label_source: "" }))))).toBeUndefined();
});

test("a weak model's good rows are kept, and the shortfall is told", async () => {
  const reply = `Sure!\n\`\`\`json\n{"rows": [{"text": "Hi {x}", "expected": "a"}, {"text": "hi {X}!", "expected": "b"},
    {"text": "{{text}}", "expected": "a"}, {"text": "...", "expected": "a"}, {"text": "No answer"},
    {"text": "Expected", "expected": "a"}, {"text": "Cut`;
  const model = scriptedModel(() => reply);
  const { records, shortfall } = await draftExamples(prompt, { model, count: 100 });
  expect(records).toEqual([{ text: "Hi {x}", expected: "a", label_source: "model-labelled" }]);
  expect(shortfall).toMatch(/yielded 1 of the 100 rows/);
  expect(model.requests).toHaveLength(5);
});

test("rows drafted before the budget ran out are kept", async () => {
  const model = withBudget(scriptedModel(eight), createBudget({ calls: 2 }));
  const { records, shortfall } = await draftExamples(prompt, { model, count: 40, labels: ["a", "b"] });
  expect(records).toHaveLength(16);
  expect(shortfall).toMatch(/budget of 2 calls/);
});

test("no rows at all is an error, and so are labels that do not differ", async () => {
  const model = scriptedModel(() => '{"text": "x", "expected": "other"}');
  await expect(draftExamples(prompt, { model, count: 4, labels: ["a", "b"] })).rejects.toThrow(/0 of the 4/);
  await expect(draftExamples(prompt, { model, count: 4, labels: ["a", "A"] })).rejects.toThrow(/must differ/);
});

test.each([
  ["refusal", '{"text": "I will not", "expected": "a"}', /refused/],
  ["content-filter", '{"text": "Half", "expected": "a"}', /filter/],
  ["length", "", /limit of tokens/],
] as const)("a reply that ends by %s gives no rows, and the error says why", async (finishReason, text, cause) => {
  const model = scriptedModel(() => ({ text, finishReason }));
  await expect(draftExamples(prompt, { model, count: 1 })).rejects.toThrow(cause);
  expect(model.requests[0]?.wholeReply).toBe(true);
  expect(model.requests[0]?.settings?.maxTokens).toBeUndefined();
});

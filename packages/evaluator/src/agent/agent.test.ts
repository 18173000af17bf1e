import { definePrompt, type ModelResponse, scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { evaluate, lessonOf, rowsOf, scorerSet, scorersNamed, tableOf } from "../index.js";

const parameters = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };
const prompt = definePrompt({ template: "{{q}}", tools: ["find", "refund"].map((name) => ({ name, parameters })) });
const rowsWith = (columns: object) =>
  rowsOf(tableOf([{ q: "Refund 17", expected: "done", ...columns }]), { variables: ["q"] });
const calling = (name: string, given: unknown = { id: "17" }): ModelResponse => ({
  text: "",
  toolCalls: [{ id: name, name, arguments: given }],
});
const inTurn = (...replies: (string | ModelResponse)[]) =>
  scriptedModel(
    ({ messages }) => replies[messages.filter(({ role }) => role === "assistant").length] ?? calling("find"),
  );
const columns = {
  calls: "find, refund",
  tool_results: [
    { name: "find", arguments: { id: "17" }, result: { paid: 5 } },
    { name: "refund", result: "ok" },
  ],
};
const scorer = scorerSet(await scorersNamed(["turns:calls", "valid-calls", "exact"]));

test("an agent runs to its end on the row's results, and each turn is checked", async () => {
  const model = inTurn(calling("find"), calling("refund"), "done");
  const { results } = await evaluate(prompt, { model, scorer, rows: rowsWith(columns) });
  expect(results[0]).toMatchObject({ score: 1, scores: { turns: 1, "turns.1": 1, "turns.2": 1, "valid-calls": 1 } });
  expect(model.requests[2]?.messages.filter(({ role }) => role === "tool").map(({ content }) => content)).toEqual([
    '{"paid":5}',
    "ok",
  ]);
});

test("a call that is unknown, breaks its schema or has no result is told so, and counts against the agent", async () => {
  const model = inTurn(
    calling("find"),
    calling("erase"),
    calling("refund", { id: 17 }),
    calling("find", { id: "18" }),
    "done",
  );
  const [result] = (await evaluate(prompt, { model, scorer, rows: rowsWith(columns) })).results;
  expect(result?.scores).toMatchObject({ "turns.1": 1, "turns.2": 0, "valid-calls": 0.25 });
  expect(model.requests[4]?.messages.at(-1)?.content).toContain("no result for this call");
});

test("an agent that never stops fails at the limit of steps", async () => {
  const model = inTurn();
  const [result] = (await evaluate(prompt, { model, scorer, rows: rowsWith(columns), maxSteps: 2 })).results;
  expect(result).toMatchObject({ score: 0, failure: { cause: "step-limit" } });
  expect(model.requests).toHaveLength(3);
});

test("without results, the first reply is scored", async () => {
  const model = inTurn(calling("find"));
  const { scores } = await evaluate(prompt, { model, scorer, rows: rowsWith({ calls: "find" }) });
  expect([scores.turns?.score, model.requests.length]).toEqual([1, 1]);
});

test("a row teaches real calls, unless it lacks an argument that a tool requires", () => {
  const lesson = (more: object) => rowsWith(more).map((row) => lessonOf(prompt, row))[0];
  expect(lesson({ ...columns, calls: "find" })).toEqual({
    output: "done",
    toolCalls: [{ name: "find", arguments: { id: "17" }, result: { paid: 5 } }],
  });
  expect(lesson({ ...columns, calls: [["find", "find"], "find"] })?.toolCalls?.map(({ parallel }) => parallel)).toEqual(
    [undefined, true, undefined],
  );
  expect(lesson(columns)).toBeUndefined();
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type BlindPair, type ModelRequest, scriptedModel } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { createWhetstone } from "../src/index.js";

const textOf = ({ messages }: ModelRequest) => messages.map(({ content }) => content).join("\n");
const numberIn = (text = "") => Number(/ticket-(\d+)/.exec(text)?.[1]);
const labelOf = (n: number) => (n % 3 === 0 ? "billing" : "shipping");
const inputs = (count: number, from = 0) => Array.from({ length: count }, (_, at) => ({ text: `ticket-${from + at}` }));
const careful = ({ input, left }: BlindPair) => (left === labelOf(numberIn(String(input.text))) ? "left" : "right");

/** It knows of billing only where the prompt is careful, or has examples. */
function router(request: ModelRequest): string {
  const knows = textOf(request).includes("carefully") || request.messages.length > 2;
  return knows ? labelOf(numberIn(request.messages.at(-1)?.content)) : "shipping";
}

async function setUp(answer = router) {
  const db = join(tempFolder(), "store.db");
  const model = scriptedModel(answer);
  const whetstone = await createWhetstone({ db, model, embedder: "none" });
  onTestFinished(() => whetstone.close());
  await whetstone.commit("p", "Route {{text}}");
  await whetstone.promote("p");
  await whetstone.commit("p", "Route carefully {{text}}");
  return { whetstone, model, db };
}

test("a proven candidate is promoted, unless production has moved, and another candidate is another look", async () => {
  const { whetstone } = await setUp();
  const { blindTests, prompts } = whetstone;
  const data = inputs(120);
  const stored = await whetstone.judge("p@1", "p@2", { data });
  await expect(blindTests.promote(stored.id)).rejects.toThrow("has not proven");
  const result = await whetstone.judge("p@1", "p@2", { data, review: careful });
  expect(result).toMatchObject({ id: stored.id, verdict: "better", look: 1 });

  await whetstone.commit("p", "Route carefully now {{text}}");
  expect(await whetstone.judge("p@1", "p@3", { data, review: careful })).toMatchObject({ look: 2 });
  await whetstone.promote("p@3");
  await expect(blindTests.promote(result.id)).rejects.toThrow("version 3 is served now");
  await whetstone.rollback("p");
  expect((await blindTests.rollOut(result.id)).candidate.number).toBe(2);
  await blindTests.promote(result.id);
  await expect(blindTests.undo(result.id, { reviewer: "anonymous" })).rejects.toMatchObject({ code: "CONFLICT" });
  expect((await prompts.get("p@production")).number).toBe(2);
});

test("a prompt with the same contents under another name has tests of its own", async () => {
  const { whetstone } = await setUp();
  for (const text of ["Route {{text}}", "Route carefully {{text}}"]) await whetstone.commit("q", text);
  await whetstone.judge("p@1", "p@2", { data: inputs(20) });
  expect((await whetstone.judge("q@1", "q@2", { data: inputs(20) })).candidate.name).toBe("q");
});

test("inputs that are all rows of the search are refused before any call", async () => {
  const { whetstone, model } = await setUp();
  const data = inputs(40).map(({ text }) => ({ text, expected: labelOf(numberIn(text)) }));
  await expect(whetstone.improve("p@1", { data, inputs: inputs(40) })).rejects.toThrow("Every input is among");
  expect(model.requests).toEqual([]);
});

test("a test never goes on with another model", async () => {
  const { whetstone } = await setUp();
  const { id } = await whetstone.judge("p@1", "p@2", { data: inputs(20) });
  const other = { ...scriptedModel(router), id: "scripted:other" };
  await expect(whetstone.blindTests.resume(id, { model: other, review: careful })).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
  expect(other.requests).toEqual([]);
});

test("users' inputs, their judgments and the rows made of them are erased with them, and so is a reviewer's name", async () => {
  const { whetstone, db } = await setUp();
  for (const [n, input] of inputs(9, 700).entries()) await whetstone.execute("p@production", input, { user: `u${n}` });
  const { id } = await whetstone.judge("p@1", "p@2", {
    data: "executions:p",
    review: careful,
    reviewer: "reviewer-one",
  });
  expect(await whetstone.datasets.add("d", { judgments: "p" })).toMatchObject({ added: 3, inputs: ["text"] });
  expect((await whetstone.datasets.get("d")).records[0]?.values.expected).toBe("billing");

  await whetstone.records.erase("u2");
  await whetstone.records.erase("reviewer-one");
  expect(
    (await whetstone.blindTests.judgments(id)).map(({ input, reviewer }) => [input.text, reviewer]).sort(),
  ).toEqual([
    ["ticket-705", undefined],
    ["ticket-708", undefined],
  ]);
  await whetstone.close();
  expect(readFileSync(db, "latin1")).not.toMatch(/ticket-702|reviewer-one/);
});

test("with inputs, every labelled row goes to the search, and none of them judges", async () => {
  const { whetstone } = await setUp();
  const data = inputs(40).map((row, n) => ({ ...row, expected: labelOf(n) }));
  const found = await whetstone.improve("p@1", {
    data,
    inputs: inputs(140),
    optimizer: "few-shot",
    budget: { calls: 100 },
  });
  expect(found).toMatchObject({ verdict: "not-proven", blindTest: { inputs: 100, judgments: 0 } });
  expect(found.split.train + found.split.validation).toBe(40);
  expect((await whetstone.blindTests.resume(found.blindTest?.id ?? "", { review: careful })).verdict).toBe("better");
  await expect(whetstone.improve("p@1", { data, inputs: inputs(140), promote: true })).rejects.toThrow("does nothing");
});

/** A judge that knows a good answer only once its rubric mentions billing. */
function judging(request: ModelRequest): string {
  const [system = "", asked = ""] = request.messages.map(({ content }) => content);
  const knows = system.includes("billing");
  const inside = (tag: string) => new RegExp(`<${tag}-\\w+>\\n(.*)`).exec(asked)?.[1];
  const right = labelOf(numberIn(asked));
  if (system.startsWith("You grade"))
    return JSON.stringify({ pass: knows ? inside("answer") === right : numberIn(asked) % 2 === 0 });
  if (system.startsWith("You choose"))
    return JSON.stringify({ better: !knows || inside("first") === right ? "first" : "second" });
  return request.wholeReply ? "Is {{good}}, and knows billing." : router(request);
}

test("a judge is checked on judgments and on thumbs, and its rubric is aligned with them", async () => {
  const { whetstone } = await setUp(judging);
  await whetstone.judge("p@1", "p@2", { data: inputs(120), review: careful });
  const agreement = async (data: string, scorer: string) => (await whetstone.checkJudge({ data, scorer })).agreement;
  for (const kind of ["pairwise", "rubric"]) {
    expect(await agreement("judgments:p", `${kind}:Is good`)).toBe(0);
    expect(await agreement("judgments:p", `${kind}:Knows billing`)).toBe(1);
  }

  for (const [n, input] of inputs(150).entries()) {
    const { id, text } = await whetstone.execute("p@production", input, { user: `u${n}` });
    await whetstone.feedback(id, { type: text === labelOf(n) ? "USER_POSITIVE" : "USER_NEGATIVE" });
  }
  expect(await agreement("feedback:p", "rubric:Is good")).toBe(0.5);
  const aligned = await whetstone.alignJudge({
    data: "feedback:p",
    scorer: "rubric:Is {{good}}",
    budget: { calls: 300 },
  });
  expect(aligned).toMatchObject({ verdict: "better", candidate: 1 });
  expect(await agreement("feedback:p", aligned.scorer)).toBe(1);
});

test("a verdict from a model's grades or choices says so, and people confirm it at the first look", async () => {
  const { whetstone } = await setUp(judging);
  const data = inputs(120);
  expect(await whetstone.compare("p@1", "p@2", { data, scorer: "rubric:Knows billing" })).toMatchObject({
    gradedByModel: true,
  });
  const byModel = await whetstone.judge("p@1", "p@2", { data, rubric: "Knows billing" });
  expect(byModel.sentence).toMatch(/is better.*rests on the choices of/);
  await expect(whetstone.checkJudge({ data: "judgments:p", scorer: "pairwise:Is good" })).rejects.toThrow(
    "no judgment",
  );
  const byPeople = await whetstone.judge("p@1", "p@2", { data, review: careful });
  expect([byPeople.id === byModel.id, byPeople.look, byPeople.verdict]).toEqual([false, 1, "better"]);
});

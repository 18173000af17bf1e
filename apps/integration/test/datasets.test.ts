import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scriptedModel } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { improvableModel, labelledRows, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { createWhetstone, type WhetstoneOptions } from "../src/index.js";

async function open(model: WhetstoneOptions["model"]) {
  const db = join(tempFolder(), "w.db");
  const whetstone = await createWhetstone({ model, db });
  onTestFinished(() => whetstone.close());
  return { whetstone, db };
}

test("rows from feedback outlast pruning, and are erased with their user from every version and run", async () => {
  const { whetstone, db } = await open(scriptedModel(() => "red"));
  await whetstone.commit("colour", "{{text}}");
  for (const user of ["ann", "bob"]) {
    const { id } = await whetstone.execute("colour", { text: `secret of ${user}` }, { user });
    await whetstone.feedback(id, { type: "USER_NEGATIVE", correction: "blue" });
  }
  await whetstone.datasets.add("kept", { feedback: "colour" });
  expect((await whetstone.datasets.add("kept", { feedback: "colour" })).added).toBe(0);
  await whetstone.datasets.correct("kept", 1, { text: "corrected" });
  const { run } = await whetstone.evaluate("colour", { data: "dataset:kept@1" });
  await whetstone.runs.rescore(run, { scorer: "f1" });
  await whetstone.records.prune({ until: Date.now() + 1000 });
  expect((await whetstone.datasets.get("kept")).records).toHaveLength(2);

  await whetstone.records.erase("ann");
  for (const ref of ["kept@1", "kept@2"])
    expect((await whetstone.datasets.get(ref)).records).toMatchObject([{ values: { text: "secret of bob" } }]);
  expect(["ann", "bob"].map((user) => readFileSync(db).includes(`secret of ${user}`))).toEqual([false, true]);
  await whetstone.datasets.delete("kept");
  expect(await whetstone.records.prune({ until: Date.now() + 1000 })).toMatchObject({ feedback: 1, kept: 0 });
});

test("a dataset that grows keeps its holdout and its looks", async () => {
  const { whetstone } = await open(improvableModel(1));
  const improve = (seed: number) =>
    whetstone.improve(simulatedPrompt, { data: "dataset:d", name: "colour", optimizer: "few-shot", seed });
  await whetstone.datasets.add("d", labelledRows(150));
  const first = await improve(1);
  await whetstone.datasets.add("d", labelledRows(200));
  const second = await improve(2);
  const [before = [], after] = [first, second].map(({ pairs }) => pairs.map(({ row }) => row.input.text));
  expect(after).toEqual(expect.arrayContaining(before));
  expect(second.confidence).toBeGreaterThan(first.confidence);
});

test("stored answers are scored again with no call, and a comparison of runs names what changed", async () => {
  const model = scriptedModel(() => "It is red");
  const { whetstone } = await open(model);
  await whetstone.datasets.add("d", labelledRows(9));
  const first = await whetstone.evaluate({ template: "{{text}}" }, { data: "dataset:d" });
  const again = await whetstone.runs.rescore(first.run, { scorer: "contains" });
  await whetstone.datasets.correct("d", 1, { expected: "blue" });
  const corrected = await whetstone.runs.rescore(first.run, { scorer: "contains", data: "dataset:d" });
  expect([first.score, again.score, corrected.score, model.requests.length]).toEqual([0, 3 / 9, 2 / 9, 9]);

  expect(await whetstone.runs.compare(first.run, again.run)).toMatchObject({
    changed: [{ what: "scorers" }],
    fixed: { length: 3 },
    broken: [],
  });
  expect(await whetstone.runs.compare(again.run, corrected.run)).toMatchObject({
    changed: [{ what: "data", after: expect.stringContaining("dataset:d@2") }],
    rows: { shared: 9, relabelled: 1 },
    broken: [{ input: { text: "message <0>" } }],
  });
});

test("a complaint with no correction is a row that a judge scores", async () => {
  const model = scriptedModel(({ messages }) =>
    messages[0]?.content.startsWith("Briefly") ? "Soon." : "A long answer.",
  );
  const judge = scriptedModel(() => '{"pass": true, "score": 1}', "judge");
  const { whetstone } = await open(model);
  await whetstone.commit("reply", "{{text}}");
  for (const comment of ["Too long", undefined]) {
    const { id } = await whetstone.execute("reply", { text: `When? ${comment}` });
    await whetstone.feedback(id, { type: "USER_NEGATIVE", comment });
  }
  const { rows: data } = await whetstone.exportFeedback("reply");
  expect(data).toMatchObject([{ expected: "", whetstone_complaint: "Too long", whetstone_rejected: "A long answer." }]);
  expect(await whetstone.compare("reply", { template: "Briefly: {{text}}" }, { data, judge })).toMatchObject({
    baseline: 0,
    candidate: 1,
  });
  expect(judge.requests).toMatchObject([
    { messages: [{}, { content: expect.stringMatching(/A long answer.*Too long.*Soon/s) }] },
  ]);
});

test("a corrected conversation still runs, and a corrected input has no stored answer", async () => {
  const { whetstone } = await open(scriptedModel(({ messages }) => messages[0]?.content ?? ""));
  const chat = (content: string) => ({
    messages: [
      { role: "user", content },
      { role: "assistant", content: "old" },
    ],
  });
  await whetstone.datasets.add("chats", [chat("a"), chat("b")]);
  await whetstone.datasets.correct("chats", 1, { expected: "a" });
  const { run, score } = await whetstone.evaluate({ template: "{{text}}" }, { data: "dataset:chats" });
  expect(score).toBe(0.5);

  await whetstone.datasets.add("texts", [
    { text: "a", expected: "a" },
    { text: "b", expected: "b" },
  ]);
  await whetstone.datasets.correct("texts", 2, { text: "c", expected: "c" });
  expect(await whetstone.runs.rescore(run, { data: "dataset:texts" })).toMatchObject({
    rows: 1,
    score: 1,
    warnings: [expect.stringContaining("no answer for 1")],
  });
});

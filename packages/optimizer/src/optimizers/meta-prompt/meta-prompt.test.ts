import { definePrompt, scriptedModel } from "@x/core";
import { rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { labelledRows, simulatedModel, simulatedPrompt } from "../../../../../tooling/testing/simulated.js";
import { analyzeFailures, buildMetaPrompt, metaPrompt, optimize, suggestImprovements } from "../../index.js";
import type { MetaPromptOptions } from "./meta-prompt.js";

const bind = (records: Record<string, string>[]) => rowsOf(tableOf(records), { variables: ["text"] });
const [train, validation] = [bind(labelledRows(60)), bind(labelledRows(40, 60))];

async function run(options: MetaPromptOptions) {
  const rewriter = scriptedModel(({ messages, sample }) =>
    messages[0]?.content.startsWith("Analyse") ? "It lacks a rule." : `<instruction>Rule ${sample}</instruction>`,
  );
  const model = simulatedModel("needs-rule", (_, { messages }) => messages[0]?.content.startsWith("Rule") === true);
  const optimizer = metaPrompt(options);
  const found = await optimize(definePrompt(simulatedPrompt), {
    model,
    rewriter,
    train,
    validation,
    optimizer,
    budget: { calls: 160 },
  });
  return { ...found, requests: rewriter.requests.map(({ messages }) => messages[0]?.content ?? "") };
}

test("makes a rewrite of each kind, the analytical one from an analysis, and builds on the winner", async () => {
  const { requests, history } = await run({ rounds: 2 });
  expect(history.slice(1, 4).map(({ origin }) => origin.split(" ")[1])).toEqual([
    "iterative",
    "analytical",
    "creative",
  ]);
  expect(requests.slice(0, 4).map((request) => request.includes("It lacks a rule."))).toEqual([
    false,
    false,
    true,
    false,
  ]);
  expect(requests[4]).toContain("<instruction>\nRule 0\n</instruction>");
});

test.each([true, false])("constraints and examples can each be left out", async (on) => {
  const [request = ""] = (await run({ includeConstraints: on, includeExamples: !on })).requests;
  expect([request.includes("Keep the task"), request.includes("message <")]).toEqual([on, !on]);
});

test("refuses an unknown strategy", () => {
  expect(() => metaPrompt({ strategy: "bold" as "creative" })).toThrow(/iterative, analytical, creative/);
});

const results = train.map((row, at) => ({ row, score: 0, output: at < 40 ? `It is ${row.expected}` : "pink" }));
const findings = { instruction: "Say which colour.", results };

test("without a model, advice comes from the counts and is marked as a template's", async () => {
  expect(await analyzeFailures(findings)).toEqual({
    source: "template",
    note: expect.stringContaining("No model"),
    analysis: "60 of 60 scored answers fell short.\nverbosity: 40\nunknown-label: 20",
  });
  expect(await suggestImprovements(findings)).toMatchObject({
    source: "template",
    suggestions: [expect.stringContaining("answer alone"), expect.stringContaining("allowed labels")],
  });
});

test("a model's advice is its own, and so is its failure", async () => {
  const model = scriptedModel(() => "1. Be brief.\n\n- List the labels.");
  expect(await suggestImprovements({ ...findings, model })).toEqual({
    source: "model",
    suggestions: ["Be brief.", "List the labels."],
  });
  await expect(analyzeFailures({ ...findings, model: scriptedModel(() => " ") })).rejects.toThrow(/empty answer/);
  const down = scriptedModel(() => Promise.reject(new Error("Down")));
  await expect(suggestImprovements({ ...findings, model: down })).rejects.toThrow("Down");
});

test("a meta-prompt can be had as text, with no model", () => {
  expect(buildMetaPrompt(findings)).toMatch(/one small change.*Say which colour.*60 of 60.*<data>.*Keep the task/s);
  const bare = buildMetaPrompt({ ...findings, ask: "creative", includeExamples: false, includeConstraints: false });
  expect(bare).toMatch(/another angle/);
  expect(bare).not.toMatch(/<data>|Keep the task/);
  expect(buildMetaPrompt({ ...findings, ask: "analysis" })).toMatch(/^Analyse/);
  expect(() => buildMetaPrompt({ ...findings, ask: "bold" as never })).toThrow(/no meta-prompt strategy "bold"/);
});

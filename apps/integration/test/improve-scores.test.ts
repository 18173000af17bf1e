import { join } from "node:path";
import { type Model, scriptedModel } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { labelledRows, labelOf, rowAskedAbout, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { createWhetstone } from "../src/index.js";

async function open(model: Model) {
  const whetstone = await createWhetstone({ model, db: ":memory:" });
  onTestFinished(() => whetstone.close());
  return whetstone;
}

test("a gain that costs a kept score, or fails a gate, is not promoted", async () => {
  // With examples this scripted model is right, and no longer polite.
  const whetstone = await open(
    scriptedModel((request) => (request.messages.length > 2 ? labelOf(rowAskedAbout(request) ?? 0) : "Sorry")),
  );
  await whetstone.commit("colour", simulatedPrompt);
  const options = {
    data: labelledRows(100),
    scorers: ["polite=contains:sorry", "exact"],
    optimizer: "few-shot",
    promote: true,
  };
  const kept = await whetstone.improve("colour", { ...options, keep: ["polite"] });
  expect(kept).toMatchObject({
    verdict: "not-proven",
    warnings: expect.arrayContaining([expect.stringContaining('lowered the score "polite"')]),
  });
  const gated = await whetstone.improve("colour", { ...options, failOn: ["polite=worse"] });
  expect(gated).toMatchObject({
    verdict: "better",
    scores: { polite: { lift: -1 } },
    gates: [{ failure: expect.any(String) }],
  });
  expect(await whetstone.prompts.labels("colour")).toEqual({});
});

test("the examples of a prompt with tools are calls, and its system text gets no answer format", async () => {
  const model = scriptedModel(({ messages }) =>
    messages.some(({ toolCalls }) => toolCalls)
      ? { text: "", toolCalls: [{ id: "c", name: "look_up", arguments: {} }] }
      : "Hm",
  );
  const tools = [{ name: "look_up", parameters: { type: "object" } }];
  const data = labelledRows(80).map(({ text }) => ({ text, expected: "look_up" }));
  const whetstone = await open(model);
  const { verdict, version } = await whetstone.improve(
    { template: "{{text}}", tools },
    { name: "agent", data, scorer: "tool-calls" },
  );
  const { prompt } = await whetstone.prompts.get(`agent@${version}`);
  expect([verdict, prompt.sections.length]).toEqual(["better", 1]);
  expect(prompt.examples?.pool[0]).toMatchObject({ output: "", toolCalls: [{ name: "look_up" }] });
});

test("a template whose optional variable has no column still gets examples", async () => {
  const file = join(tempFolder({ "p.j2": "{% if vip %}Please: {% endif %}{{ text | trim }}" }), "p.j2");
  const whetstone = await open(
    scriptedModel((request) => (request.messages.length > 2 ? labelOf(rowAskedAbout(request) ?? 0) : "Sorry")),
  );
  expect((await whetstone.improve({ file }, { data: labelledRows(100), optimizer: "few-shot" })).verdict).toBe(
    "better",
  );
});

test("a mistaken option, score or gate is refused before any call", async () => {
  const model = scriptedModel(() => "");
  const whetstone = await open(model);
  const data = labelledRows(60).map(({ text }) => ({ text, expected: { total: 1 } }));
  for (const [options, problem] of [
    [{ dryRun: true }, "dryRun"],
    [{ scorer: "fields", failOn: ["fields.totl=below:0.9"] }, "fields.totl"],
    [{ scorer: "fields", keep: ["tone"] }, "tone"],
    [{ scorer: "faithfulness" }, "context"],
    [{ scorers: ["f1", "f1"] }, "Two scorers"],
  ] as const) {
    await expect(whetstone.improve(simulatedPrompt, { name: "p", data, ...options })).rejects.toThrow(problem);
  }
  expect(model.requests).toEqual([]);
});

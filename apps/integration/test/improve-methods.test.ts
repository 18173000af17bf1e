import { scriptedModel } from "@x/core";
import type { Scorer, Task } from "@x/evaluator";
import { expect, onTestFinished, test } from "vitest";
import { startChatServer } from "../../../tooling/testing/chat-server.js";
import { improvableModel, labelledRows, simulatedModel, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { createWhetstone, type WhetstoneOptions } from "../src/index.js";

async function open(options: WhetstoneOptions) {
  const whetstone = await createWhetstone({ db: ":memory:", ...options });
  onTestFinished(() => whetstone.close());
  return whetstone;
}
const rows = { name: "colour", data: labelledRows(200), holdout: labelledRows(200, 200) };

test("compress keeps the sentence that matters, is proven no worse, and ships only on a stated margin", async () => {
  const model = simulatedModel("one-rule", (_, { messages }) =>
    messages.some(({ content }) => content.includes("Name the colour.")),
  );
  const whetstone = await open({ model });
  const prompt = {
    template: "You are wise. Be kind! Name the colour. Think hard.\nMessage: {{text}}",
    examples: [{ input: { text: "sky" }, output: "blue" }],
  };
  const options = { ...rows, optimizer: "compress", promote: true };
  const result = await whetstone.improve(prompt, options);
  expect(await whetstone.render(`colour@${result.version}`, { text: "x" })).toEqual([
    { role: "user", content: "Name the colour. Message: x" },
  ]);
  expect(result).toMatchObject({ verdict: "not-proven", noWorse: true, margin: 0.05, promoted: false });
  expect((await whetstone.improve(prompt, { ...options, margin: 0.05 })).promoted).toBe(true);
});

test("an estimate calls no model and follows the real plan, a judge's calls included", async () => {
  const model = { ...scriptedModel((request) => improvableModel(1).generate(request)), price: { input: 1, output: 2 } };
  const whetstone = await open({ model });
  const judged: Scorer = async ({ output, expected, input, judge }) => {
    await judge?.generate({
      messages: [{ role: "user", content: JSON.stringify([input, output, model.requests.length]) }],
    });
    return { score: Number(output === expected) };
  };
  const options = { ...rows, scorer: Object.assign(judged, { calls: 1 }), budget: { calls: 1100 } };
  const estimate = await whetstone.estimate(simulatedPrompt, options);
  expect(model.requests).toEqual([]);
  expect(estimate.calls).toEqual({ total: 1100, proof: 800, search: 278 });
  expect(estimate.cost?.[0]).toBeGreaterThan(0);

  const result = await whetstone.improve(simulatedPrompt, options);
  expect(result.split).toEqual(estimate.split);
  expect(result.calls).toBeGreaterThan(800);
  expect(model.requests.length).toBeLessThanOrEqual(1078);
});

test("many copies of one holdout row count once", async () => {
  const whetstone = await open({ model: improvableModel(2) });
  const result = await whetstone.improve(simulatedPrompt, {
    ...rows,
    holdout: [...rows.holdout, ...Array(80).fill(rows.holdout[0])],
  });
  expect(result).toMatchObject({ rows: 200, verdict: "better" });
  expect(result.warnings).toContain("Left out 80 holdout rows for repeating another.");
});

test("one provider's key and address are not used for another's rewriter", async () => {
  const [main, other] = [await startChatServer(() => ({ status: 400 })), await startChatServer(() => "Name it.")];
  onTestFinished(() => Promise.all([main.close(), other.close()]).then(() => {}));
  const whetstone = await open({
    model: "anthropic:a",
    baseUrl: main.url,
    apiKey: "anthropic-secret",
    env: { OPENAI_BASE_URL: other.url },
  });
  await whetstone.improve(simulatedPrompt, {
    ...rows,
    model: improvableModel(1),
    rewriter: "openai:b",
    optimizer: "instructions",
  });
  expect(other.requests.length).toBeGreaterThan(0);
  expect(JSON.stringify(other.requests)).not.toContain("anthropic-secret");
});

test("a judged labelling task ends with its verdict, and no baseline that would need the judge", async () => {
  const judge = scriptedModel(() => '{"score": 1, "reason": "Fine."}', "judge");
  const whetstone = await open({ model: improvableModel(1) });
  const result = await whetstone.improve(simulatedPrompt, {
    ...rows,
    scorer: "rubric:Is it a colour?",
    judge,
    budget: { calls: 200 },
  });
  expect(result).toMatchObject({ verdict: "not-proven", errors: 0, baselines: undefined });
});

test("a pipeline that fills a variable itself is improved without examples", async () => {
  const whetstone = await open({ model: improvableModel(1) });
  const answer: Task = async ({ input, model, render }) =>
    (await model.generate(await render({ ...input, context: "None." }))).text;
  const options = { ...rows, task: Object.assign(answer, { inputs: ["text"] }) };
  const prompt = { template: "Name the colour.\nContext: {{context}}\nMessage: {{text}}" };
  expect((await whetstone.estimate(prompt, options)).calls.proof).toBe(400);
  const result = await whetstone.improve(prompt, options);
  expect(result.verdict).toBe("better");
  expect(result.history.filter((entry) => entry.prompt.examples)).toEqual([]);
});

test("an archived prompt is refused before any call", async () => {
  const model = scriptedModel(() => "red");
  const whetstone = await open({ model });
  await whetstone.commit("colour", simulatedPrompt);
  await whetstone.prompts.archive("colour");
  await expect(whetstone.improve("colour", rows)).rejects.toThrow(/archived/);
  expect(model.requests).toEqual([]);
});

import { definePrompt, scriptedModel } from "@x/core";
import type { Optimizer } from "@x/optimizer";
import { expect, onTestFinished, test } from "vitest";
import { createWhetstone } from "../src/index.js";

const data = Array.from({ length: 150 }, (_, at) => ({ text: `sum ${at}`, expected: `${2 * at}` }));
const prompt = { template: "Double: {{text}}", settings: { temperature: 0, maxTokens: 4, stop: ["\n"] } };

/** A scripted model that is right only when the request has `cue`, and always lists more sub-questions than are allowed. */
async function open(cue: string) {
  const model = scriptedModel(({ messages, settings }) => {
    const text = messages.map(({ content }) => content).join("\n");
    if (messages.at(-1)?.content.includes("numbered list")) return "1. A?\n2. B?\n3. C?\n4. D?";
    if (!text.includes("Final answer:") || settings?.stop || settings?.maxTokens === 4) return "0.5";
    return `Reasoning about 3 things.\nFinal answer: ${text.includes(cue) ? 2 * Number(/sum (\d+)/.exec(text)?.[1]) : 0.5}`;
  });
  const whetstone = await createWhetstone({ db: ":memory:", model });
  onTestFinished(() => whetstone.close());
  return { model, whetstone };
}
const options = { name: "double", data, optimizer: "strategy" };

test.each([550, 900])(
  "a winner of five calls a row is proven within a budget of %i, as the dry run says",
  async (calls) => {
    const { model, whetstone } = await open("easier ones");
    const budget = { calls };
    const estimate = await whetstone.estimate(prompt, { ...options, budget });
    expect(estimate.callsPerRow).toEqual({ baseline: 1, candidate: 5 });
    expect(estimate.calls.proof).toBe(6 * estimate.split.holdout);
    const result = await whetstone.improve(prompt, { ...options, budget });
    expect(result).toMatchObject({
      verdict: "better",
      candidate: 1,
      rows: estimate.split.holdout,
      calls: model.requests.length,
    });
    expect(result.calls).toBeGreaterThan(estimate.calls.proof);
    expect(result.calls).toBeLessThanOrEqual(estimate.calls.search + estimate.calls.proof);
    expect(result.warnings.join()).not.toMatch(/ran out/);

    const version = `double@${result.version}`;
    expect((await whetstone.prompts.get(version)).prompt.strategy).toEqual({ name: "least_to_most", steps: 3 });
    expect(await whetstone.evaluate(version, { data: data.slice(0, 4), seed: 1 })).toMatchObject({
      score: 1,
      calls: 20,
    });
    const compared = whetstone.compare(prompt, version, { data, budget: { calls: 359 } });
    await expect(compared).rejects.toThrow(/needs up to 360 calls/);
    await expect(whetstone.render(version, { text: "x" })).rejects.toThrow(/strategy "least_to_most"/);
  },
);

test("of equally good strategies the cheapest wins, and those that the budget left out are named", async () => {
  const { whetstone } = await open("");
  const result = await whetstone.improve(prompt, { ...options, budget: { calls: 300 } });
  expect((await whetstone.prompts.get(`double@${result.version}`)).prompt.strategy).toEqual({ name: "cot" });
  expect(result.warnings.join()).toMatch(/no calls left for strategy multi_hop/);
});

test("a strategy that the proof has no calls for is rejected", async () => {
  const { whetstone } = await open("");
  const optimizer: Optimizer = (search) =>
    search.challenge([{ prompt: definePrompt({ ...search.best, strategy: { name: "multi_hop" } }), origin: "own" }]);
  const { history } = await whetstone.improve(prompt, { ...options, optimizer });
  expect(history.at(-1)?.rejected).toMatch(/too many calls/);
});

test.each([
  [prompt, { budget: { calls: 150 } }, /A proof costs 6 calls a row/],
  [prompt, { task: () => "" }, /a task of your own/],
  [{ ...prompt, outputSchema: {} }, {}, /output schema/],
])("refuses before any call: %#", async (given, more, message) => {
  const { model, whetstone } = await open("");
  await expect(whetstone.improve(given, { ...options, ...more })).rejects.toThrow(message);
  expect(model.requests).toEqual([]);
});

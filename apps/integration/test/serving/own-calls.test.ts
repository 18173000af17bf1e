import { generateText, simulateReadableStream, streamText, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, test } from "vitest";
import { executionIdOf } from "../../src/index.js";
import { attack, failureOf, live, setUp } from "./setup.js";

test("a call of one's own is rendered and recorded under the user's arm", async () => {
  const { whetstone, store, first, stored } = await setUp();
  await whetstone.promote("p@1");
  const variants = { overrides: [{ name: "mini", tier: "mini", user: "Mini: {{text}}" }] };
  const second = await whetstone.commit("p", { template: "Two: {{text}}", variants });
  await store.documents.write([live(first.id, second.id, { share: 0.999 })]);
  const resolved = await whetstone.resolve("p", { user: "ann", model: "openai:gpt-4o-mini" });
  expect((await resolved.render({ text: attack })).messages).toEqual([{ role: "user", content: `Mini: ${attack}` }]);
  const id = await whetstone.record(resolved, { input: { text: attack }, output: "no", latencyMs: 3 });
  expect(await stored()).toMatchObject({
    executions: [{ id, version: second.id, rollout: "r1", user: "ann", output: "no", success: true, latencyMs: 3 }],
    feedback: [{ executionId: id, type: "SECURITY_ISSUE" }],
  });
});

test("failures become feedback, and one of rendering is recorded once", async () => {
  const { whetstone, stored } = await setUp({ config: { screening: { input: "block" } } });
  await whetstone.commit("p", { template: "{{text}}", outputSchema: { type: "object" } });
  const resolved = await whetstone.resolve("p");
  const error = await failureOf(resolved.render({ text: attack }));
  expect(await whetstone.record(resolved, { error })).toBe(executionIdOf(error));
  await whetstone.record(resolved, { id: "a", output: "[]" });
  await whetstone.record(resolved, { id: "b", error: new DOMException("Too slow", "TimeoutError") });
  const { executions, feedback } = await stored();
  expect(executions.map(({ success }) => success)).toEqual([false, false, false]);
  expect(feedback.map(({ type }) => type)).toEqual(["SECURITY_ISSUE", "VALIDATION_FAILED", "TIMEOUT"]);
  await expect(whetstone.record(resolved, { latencyMs: -1 })).rejects.toThrow('field "latencyMs"');
  await expect(whetstone.record("p" as never, {})).rejects.toThrow('field "name"');
});

const usage = {
  inputTokens: { total: 7, noCache: 7, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 2, text: 2, reasoning: 0 },
};
const finishReason = { unified: "stop", raw: "stop" } as const;
const delta = (text: string) => ({ type: "text-delta", id: "1", delta: text }) as const;

async function wrapping(script: ConstructorParameters<typeof MockLanguageModelV3>[0]) {
  const { whetstone, stored } = await setUp({ prices: { "scripted:mock": { input: 1e6, output: 1e6 } } });
  const middleware = whetstone.middleware(await whetstone.resolve("p", { user: "ann" }), { input: { text: "hi" } });
  const mock = new MockLanguageModelV3({ provider: "scripted.chat", modelId: "mock", ...script });
  return { stored, model: wrapLanguageModel({ model: mock, middleware }) };
}

const recorded = { user: "ann", input: { text: "hi" }, model: "scripted:mock", inputTokens: 7, cost: 9, success: true };

test("the middleware records generateText", async () => {
  const content = [{ type: "text" as const, text: "Hello" }];
  const { model, stored } = await wrapping({ doGenerate: { content, usage, finishReason, warnings: [] } });
  const { providerMetadata } = await generateText({ model, prompt: "One: hi" });
  expect((await stored()).executions).toMatchObject([
    { ...recorded, id: providerMetadata?.whetstone?.executionId, output: "Hello" },
  ]);
});

test("the middleware knows list prices, and the lower price of cached input", async () => {
  const inputTokens = { total: 1e5, noCache: 2e4, cacheRead: 8e4, cacheWrite: 0 };
  const { model, stored } = await wrapping({
    provider: "openai.chat",
    modelId: "gpt-4o-2024-08-06",
    doGenerate: { content: [], usage: { ...usage, inputTokens }, finishReason, warnings: [] },
  });
  await generateText({ model, prompt: "One: hi" });
  const [execution] = (await stored()).executions;
  expect(execution?.cost).toBeCloseTo((2e4 * 2.5 + 8e4 * 1.25 + usage.outputTokens.total * 10) / 1e6, 9);
});

test("the middleware records streamText", async () => {
  const chunks = [
    { type: "text-start", id: "1" },
    delta("Hel"),
    delta("lo"),
    { type: "finish", usage, finishReason },
  ] as const;
  const { model, stored } = await wrapping({ doStream: { stream: simulateReadableStream({ chunks: [...chunks] }) } });
  const result = streamText({ model, prompt: "One: hi" });
  expect(await result.text).toBe("Hello");
  const id = (await result.providerMetadata)?.whetstone?.executionId;
  expect((await stored()).executions).toMatchObject([{ ...recorded, id, output: "Hello" }]);
});

test("the middleware records a call that fails or is left, and passes the error on", async () => {
  const boom = new Error("boom");
  const { model, stored } = await wrapping({
    doGenerate: () => Promise.reject(boom),
    doStream: { stream: new ReadableStream({ start: (controller) => controller.enqueue(delta("Hel")) }) },
  });
  await expect(generateText({ model, prompt: "One: hi" })).rejects.toBe(boom);
  const reader = (await model.doStream({ prompt: [] })).stream.getReader();
  await reader.read();
  await reader.cancel();
  const { executions } = await stored();
  expect(executions.map(({ error, stopped, output }) => [stopped ? "a stop" : error, output]).sort()).toEqual([
    ["a stop", "Hel"],
    ["boom", undefined],
  ]);
});

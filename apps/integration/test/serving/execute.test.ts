import { type Model, type ModelResponse, scriptedModel } from "@x/core";
import { createMetrics } from "@x/metrics";
import { expect, test } from "vitest";
import { type ExecutionPart, executionIdOf } from "../../src/index.js";
import { attack, echo, failureOf, setUp } from "./setup.js";

const usage = { inputTokens: 1000, outputTokens: 500 };
const outputSchema = { type: "object", properties: { team: { type: "string" } }, required: ["team"] };
const never = () => scriptedModel(() => new Promise<string>(() => {}));

test("an execution is answered, priced and recorded, and never comes from the answer cache", async () => {
  const model = scriptedModel(() => {
    state.now += 40;
    return { text: "billing", usage };
  });
  const { whetstone, first, stored, state } = await setUp({ model, prices: { [model.id]: { input: 1, output: 2 } } });
  const reply = await whetstone.execute("p", { text: "hi" }, { user: "ann", metadata: { plan: "pro" } });
  const common = { id: reply.id, name: "p", version: first.id, model: model.id, cost: 0.002, latencyMs: 40 };
  expect(reply).toEqual({ ...common, text: "billing", usage, toolCalls: [], flags: [] });
  expect(reply.id).toMatch(/^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  await whetstone.execute("p", { text: "hi" });
  expect(model.requests.map(({ messages }) => messages[0]?.content)).toEqual(["One: hi", "One: hi"]);
  const { executions, feedback } = await stored();
  expect(executions[0]).toMatchObject({ ...common, ...usage, user: "ann", success: true, output: "billing" });
  expect([executions[0]?.input, executions[0]?.metadata, feedback]).toEqual([{ text: "hi" }, { plan: "pro" }, []]);
});

test("what the caller changes afterwards is not recorded", async () => {
  const { whetstone, stored } = await setUp();
  const [values, metadata] = [{ text: { lines: ["a"] }, big: 2n ** 70n }, { tags: ["x"] }];
  const reply = whetstone.execute("p", values, { metadata });
  metadata.tags.push("y");
  await reply;
  values.text.lines.push("b");
  const [record] = (await stored()).executions;
  expect([record?.input, record?.metadata]).toEqual([
    { text: { lines: ["a"] }, big: String(2n ** 70n) },
    { tags: ["x"] },
  ]);
});

test("bad arguments are refused before the model is called", async () => {
  const model = echo();
  const { whetstone } = await setUp({ model });
  const loop: Record<string, unknown> = {};
  loop.text = loop;
  await expect(whetstone.execute("p", { text: "a" }, { user: "" })).rejects.toThrow('field "user"');
  await expect(whetstone.execute("p", { text: "a" }, { user: "u".repeat(256) })).rejects.toThrow("at most 255");
  await expect(whetstone.execute("p", loop)).rejects.toThrow('field "variables.text"');
  await expect(whetstone.execute("p", null as never)).rejects.toThrow("must be an object");
  await expect(whetstone.execute({ template: "x" } as never)).rejects.toThrow("needs a name");
  await expect(whetstone.execute("q")).rejects.toMatchObject({ code: "NOT_FOUND" });
  expect(model.requests).toEqual([]);
});

test.each([
  ['```json\n{"team": "billing"}\n```', undefined],
  ["billing", "PARSE_ERROR"],
  ['{"team": 3}', "VALIDATION_FAILED"],
])("the answer %j to a prompt with a schema earns %s", async (text, type) => {
  const { whetstone, stored } = await setUp({ model: scriptedModel(() => text) });
  await whetstone.commit("p", { template: "Route", outputSchema });
  if (!type) return expect((await whetstone.execute("p")).output).toEqual({ team: "billing" });
  const error = await failureOf(whetstone.execute("p"));
  expect(error.code).toBe("INVALID_OUTPUT");
  expect(await stored()).toMatchObject({
    executions: [{ id: executionIdOf(error), success: false, output: text }],
    feedback: [{ type, executionId: executionIdOf(error) }],
  });
});

test("a call of a tool need not fit the output schema", async () => {
  const toolCalls = [{ id: "1", name: "look", arguments: { order: 7 } }];
  const { whetstone } = await setUp({ model: scriptedModel(() => ({ text: "", toolCalls })) });
  await whetstone.commit("p", {
    template: "Route",
    outputSchema,
    tools: [{ name: "look", parameters: { type: "object" } }],
  });
  expect(await whetstone.execute("p")).toMatchObject({ toolCalls, output: undefined });
});

test("a time-out becomes feedback, and a cancellation does not", async () => {
  const { whetstone, stored } = await setUp({ model: never(), timeoutMs: 5 });
  const error = await failureOf(whetstone.execute("p", { text: "a" }));
  expect(error.code).toBe("MODEL_TIMEOUT");
  const controller = new AbortController();
  const cancelled = failureOf(whetstone.execute("p", { text: "b" }, { id: "mine", signal: controller.signal }));
  controller.abort();
  expect(await cancelled).toBe(controller.signal.reason);
  const { executions, feedback } = await stored();
  expect(executions.map(({ id, success, stopped }) => [id, success, stopped])).toEqual([
    [executionIdOf(error), false, undefined],
    ["mine", true, true],
  ]);
  expect(feedback).toMatchObject([{ type: "TIMEOUT", executionId: executionIdOf(error) }]);
});

test("a version that cannot be rendered counts as failing, and one error gives each caller its own id", async () => {
  const shared = new Error("boom");
  const { whetstone, stored } = await setUp({ model: scriptedModel(() => Promise.reject(shared)) });
  const errors = await Promise.all(
    [{}, { text: "a" }, { text: "b" }].map((each) => failureOf(whetstone.execute("p", each))),
  );
  expect(errors.map(({ code }) => code)).toEqual(["MISSING_VARIABLE", "MODEL_FAILED", "MODEL_FAILED"]);
  expect(errors[1]?.cause).toBe(shared);
  expect((await stored()).executions.map(({ id }) => id)).toEqual(errors.map(executionIdOf).sort());
});

test("variants, nearest examples, input schemas and strategies are served as they were proven", async () => {
  const model = scriptedModel(() => ({ text: "It is so.\nFinal answer: 4", usage }));
  const { whetstone } = await setUp({ model });
  const pool = ["parcel", "invoice"].map((text) => ({ input: { text }, output: text.toUpperCase() }));
  await whetstone.commit("p", {
    template: "{{text}}",
    inputSchema: { properties: { text: { maxLength: 20 } } },
    examples: { pool, nearest: { retriever: "lexical", count: 1 } },
    variants: { overrides: [{ name: "own", model: model.id, system: "Be brief." }] },
  });
  await whetstone.execute("p", { text: "my invoice" });
  expect(model.requests[0]?.messages.map(({ content }) => content)).toEqual([
    "Be brief.",
    "invoice",
    "INVOICE",
    "my invoice",
  ]);
  await expect(whetstone.execute("p", { text: "x".repeat(21) })).rejects.toThrow("does not fit");
  expect((await whetstone.served("p")).version.prompt.variants?.overrides).toHaveLength(1);

  await whetstone.commit("sum", { template: "2+2?", strategy: { name: "self_consistent", samples: 3 } });
  const reply = await whetstone.execute("sum");
  expect(model.requests.length).toBeGreaterThan(2);
  expect(reply).toMatchObject({ text: "4", usage: { inputTokens: 1000 * (model.requests.length - 1) } });
});

test("an inline prompt is committed once for each contents", async () => {
  const { whetstone, other } = await setUp();
  const [a, b] = [
    { name: "in", template: "A {{x}}" },
    { name: "in", template: "B {{x}}" },
  ];
  const replies = await Promise.all([a, a, a].map((prompt) => whetstone.execute(prompt, { x: 1 })));
  replies.push(await whetstone.execute(b, { x: 1 }), await other.execute(a, { x: 1 }));
  expect(replies.map(({ text }) => text)).toEqual(["A 1", "A 1", "A 1", "B 1", "A 1"]);
  expect(await whetstone.prompts.log("in")).toHaveLength(2);
  await whetstone.configure({ serving: { autoCommit: false } });
  await expect(whetstone.execute({ name: "in", template: "C" })).rejects.toMatchObject({ code: "NOT_FOUND" });
});

test("live calls do not queue behind one another, and close waits for them", async () => {
  const answers: ((text: string) => void)[] = [];
  const { whetstone, store } = await setUp({
    model: scriptedModel(() => new Promise((answer) => answers.push(answer))),
  });
  const replies = Array.from({ length: 20 }, () => whetstone.execute("p", { text: "a" }));
  await expect.poll(() => answers.length).toBe(20);
  const closed = whetstone.close();
  await new Promise((done) => setTimeout(done, 5));
  for (const answer of answers) answer("ok");
  await Promise.all([closed, ...replies]);
  expect(await store.feedback.executions({ limit: 100 })).toHaveLength(20);
  await expect(whetstone.execute("p", { text: "a" })).rejects.toThrow("closed");
});

test("metrics count the call, the execution and feedback that comes at once", async () => {
  const metrics = createMetrics();
  const { whetstone } = await setUp({ metrics });
  await whetstone.feedback((await whetstone.execute("p", { text: "a" })).id, { type: "USER_NEGATIVE" });
  const text = await metrics.registry.metrics();
  expect(text).toMatch(/model_calls_total\{model="scripted:model",\w+="success"\} 1/);
  expect(text).toMatch(/executions_total\{prompt="p",\w+="success"\} 1/);
  expect(text).toMatch(/feedback_total\{prompt="p",type="USER_NEGATIVE"\} 1/);
});

function streaming(pieces: string[], finish: Partial<ModelResponse> | false = { usage }): Model {
  return {
    ...echo(),
    async *stream() {
      for (const text of pieces) yield { type: "text", text };
      if (finish) yield { type: "finish", response: { text: pieces.join(""), ...finish } };
    },
  };
}

async function read(parts: AsyncIterable<ExecutionPart>) {
  const all = [];
  for await (const part of parts) all.push(part.type === "text" ? part.text : part.execution);
  return all;
}

test("a stream yields text and then the execution, also for a model that cannot stream", async () => {
  const { whetstone, stored } = await setUp({ model: streaming(["a", "b"]) });
  const parts = whetstone.stream("p", { text: "x" });
  expect(await read(parts)).toMatchObject(["a", "b", { id: parts.id, text: "ab", usage }]);
  expect((await stored()).executions).toMatchObject([{ id: parts.id, output: "ab", success: true }]);
  expect(await read(whetstone.stream("p", { text: "x" }, { model: echo() }))).toMatchObject([
    "One: x",
    { text: "One: x" },
  ]);
});

test("a stream that is left or breaks off is recorded once, with what it had", async () => {
  const { whetstone, stored } = await setUp({ model: streaming(["a", "b"], false) });
  for await (const _ of whetstone.stream("p", { text: "x" }, { id: "1" })) break;
  expect(executionIdOf(await failureOf(read(whetstone.stream("p", { text: "x" }, { id: "2" }))))).toBe("2");
  expect((await stored()).executions).toMatchObject([
    { output: "a", success: true, stopped: true },
    { output: "ab", success: false },
  ]);
  expect((await whetstone.health()).recorder.written).toBe(2);
});

test("a stream shows nothing of an answer that is blocked", async () => {
  const model = { ...streaming([attack]), generate: async () => ({ text: attack }) };
  const { whetstone } = await setUp({ model, config: { screening: { output: "block" } } });
  const first = whetstone.stream("p", { text: "x" })[Symbol.asyncIterator]().next();
  await expect(first).rejects.toMatchObject({ code: "INJECTION_BLOCKED" });
});

test.each<[ModelResponse, string | undefined]>([
  [{ text: "", finishReason: "length" }, "limit of tokens"],
  [{ text: "Half an ans", finishReason: "content-filter" }, "filter stopped"],
  [{ text: "I cannot help with that.", finishReason: "refusal" }, "refused"],
  [{ text: "billing, since", finishReason: "length" }, undefined],
])("the reply %j is returned, and recorded with the failure %j", async (reply, failure) => {
  const { whetstone, stored } = await setUp({ model: scriptedModel(() => reply) });
  expect(await whetstone.execute("p", { text: "hi" })).toMatchObject(reply);
  for await (const _ of whetstone.stream("p", { text: "hi" }));
  await whetstone.record(await whetstone.resolve("p"), { output: reply.text, finishReason: reply.finishReason });
  const recorded = (await stored()).executions.map(({ success, error }) => ({ success, error }));
  expect(recorded).toEqual(Array(3).fill({ success: !failure, error: failure && expect.stringContaining(failure) }));
});

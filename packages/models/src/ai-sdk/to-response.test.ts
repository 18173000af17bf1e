import { expect, test } from "vitest";
import {
  eventStream,
  likeOpenAiReasoning,
  likeQwen3,
  likeThinkingClaude,
  scriptedThought,
} from "../../../../tooling/testing/provider-servers.js";
import { completion, hello, read, serve } from "../test/serve.js";

const billing = () => "billing";

test.each([
  ["openai:gpt-5", likeOpenAiReasoning(billing), undefined],
  ["openai:m", likeQwen3(billing), scriptedThought],
  ["openai:qwen3", likeQwen3(billing, { openingTag: false }), scriptedThought],
  ["anthropic:claude-sonnet-5-5", likeThinkingClaude(billing), scriptedThought],
])("%s answers apart from its reasoning, and has no answer when cut off in it", async (spec, answer, reasoning) => {
  const { model } = await serve(answer, {}, spec);
  const response = await model.generate(hello);
  expect([response.text, response.reasoning, response.answeredBy]).toEqual(["billing", reasoning, spec.split(":")[1]]);
  const parts = await read(model);
  expect(parts.pop()).toEqual({ type: "finish", response });
  expect(parts.map((part) => part.type === "text" && part.text).join("")).toBe("billing");
  const short = { ...hello, settings: { maxTokens: 12 } };
  expect(await model.generate(short)).toMatchObject({ text: "", finishReason: "length" });
  expect(await read(model, short)).toMatchObject([{ response: { text: "", finishReason: "length" } }]);
});

test.each(["reasoning", "reasoning_content"])("reads reasoning from the field %s", async (field) => {
  const { model } = await serve(() => completion({ content: "a", [field]: "Hm." }));
  expect(await model.generate(hello)).toMatchObject({ text: "a", reasoning: "Hm." });
});

test("a refusal is no answer", async () => {
  const refusal = "I can't help with billing fraud.";
  const { model } = await serve(({ body }) =>
    body.stream
      ? eventStream([{ choices: [{ delta: { refusal }, finish_reason: "stop" }] }])
      : completion({ content: null, refusal }),
  );
  const response = { text: refusal, finishReason: "refusal" };
  expect([await model.generate(hello), (await read(model)).at(-1)]).toMatchObject([response, { response }]);
});

test("a filter's stop is told from a refusal", async () => {
  const { model } = await serve(() => completion({ content: "" }, "content_filter"));
  expect((await model.generate(hello)).finishReason).toBe("content-filter");
});

test.each([
  [{ total_tokens: 610 }, { outputTokens: 510, reasoningTokens: 500 }],
  [{ total_tokens: 110, completion_tokens_details: { reasoning_tokens: 7 } }, { reasoningTokens: 7 }],
  [
    { prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 } },
    { cacheReadTokens: 60, cacheWriteTokens: 30 },
  ],
])("counts every token of %j", async (counts, expected) => {
  const usage = { prompt_tokens: 100, completion_tokens: 10, ...counts };
  const { model } = await serve(() => completion({ content: "a" }, "stop", { usage }));
  expect((await model.generate(hello)).usage).toEqual({ inputTokens: 100, outputTokens: 10, ...expected });
});

test("Gemini gets its thought signature back", async () => {
  const signed = { extra_content: { google: { thought_signature: "c2ln" } } };
  const call = { id: "c", function: { name: "f", arguments: "{}" }, ...signed };
  const { model, requests } = await serve(() => completion({ tool_calls: [call] }, "tool_calls"));
  const { toolCalls } = await model.generate(hello);
  const result = { role: "tool", content: "42", toolCallId: "c" } as const;
  await model.generate({ messages: [{ role: "assistant", content: "", toolCalls }, result] });
  expect(requests[1]?.body.messages).toMatchObject([{ tool_calls: [signed] }, {}]);
});

import type { Message } from "@x/core";
import { expect, test } from "vitest";
import { type Answering, likeThinkingClaude } from "../../../../tooling/testing/provider-servers.js";
import { hello, serve } from "../test/serve.js";

const claude = (answer: Answering = () => "Hi", name = "claude-sonnet-5") =>
  serve(likeThinkingClaude(answer), {}, `anthropic:${name}`);
const [system, user, assistant] = (["system", "user", "assistant"] as const).map(
  (role) =>
    (content: string): Message => ({ role, content }),
) as [(text: string) => Message, (text: string) => Message, (text: string) => Message];
const reply = (content: unknown[], end: string, counts = {}) => ({
  status: 200,
  body: { type: "message", content, stop_reason: end, usage: { input_tokens: 5, output_tokens: 1, ...counts } },
});

test("blank messages are left out, but for the turn that is to be answered", async () => {
  const { model, requests } = await claude();
  await model.generate({ messages: [system(""), user(" \n"), user("Help"), user("")] });
  await model.generate({ messages: [user("a"), assistant("b"), user("")] });
  expect(requests.map(({ messages }) => messages)).toEqual([
    [user("Help")],
    [user("a"), assistant("b"), user("(empty)")],
  ]);
});

test("the prefix that requests share is marked for the cache, and text that varies is not", async () => {
  const { model, requests } = await claude();
  for (const messages of [
    [system("Rules"), user("a"), assistant("A"), user("1")],
    [system("Rules"), user("a"), assistant("A"), user("2")],
    [system("Rules"), user("b"), assistant("B"), user("3")],
    [system("Notes on 4"), user("4")],
  ]) {
    await model.generate({ messages });
  }
  const marked = requests.map(
    ({ body }) => JSON.stringify(body).match(/[^"]*(?=","cache_control":{"type":"ephemeral"})/)?.[0],
  );
  expect(marked).toEqual(["A", "A", "Rules", undefined]);
});

test("cached tokens are part of the input", async () => {
  const { model } = await claude(() =>
    reply([], "refusal", { cache_read_input_tokens: 90, cache_creation_input_tokens: 7 }),
  );
  expect(await model.generate(hello)).toMatchObject({
    finishReason: "refusal",
    usage: { inputTokens: 102, cacheReadTokens: 90, cacheWriteTokens: 7 },
  });
});

test("thinking goes back with the result of a tool", async () => {
  const content = [
    { type: "thinking", thinking: "Hm.", signature: "s" },
    { type: "redacted_thinking", data: "d" },
    { type: "tool_use", id: "c", name: "f", input: {} },
  ];
  const { model, requests } = await claude(() => reply(content, "tool_use"));
  const { toolCalls } = await model.generate(hello);
  await model.generate({
    messages: [user("a"), { ...assistant(""), toolCalls }, { role: "tool", content: "42", toolCallId: "c" }],
  });
  expect(requests[1]?.body.messages).toMatchObject([{}, { content }, {}]);
});

test("a reasoning effort sets the thinking", async () => {
  const { model, requests } = await claude();
  for (const reasoningEffort of ["low", "none"] as const)
    await model.generate({ ...hello, settings: { reasoningEffort } });
  expect(requests.map(({ body }) => [body.thinking, body.output_config])).toEqual([
    [{ type: "adaptive" }, { effort: "low" }],
    [{ type: "disabled" }, undefined],
  ]);
});

test.each([
  ["the provider knows", "claude-sonnet-5", 2],
  ["only the server knows", "an-alias", 4],
])("sampling that thinking forbids, as %s, is dropped and reported once", async (_, name, sent) => {
  const { model, requests, call, warnings } = await claude(undefined, name);
  const request = { ...hello, settings: { temperature: 0, topP: 0.5, maxTokens: 4000 } };
  for (const _ of [1, 2]) expect((await model.generate(request, call)).text).toBe("Hi");
  expect(requests).toHaveLength(sent);
  expect(warnings).toEqual([expect.stringContaining('"temperature"'), expect.stringContaining('"topP"')]);
});

import { inspect } from "node:util";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { definePrompt, type Model } from "@x/core";
import { describe, expect, test } from "vitest";
import type { ChatReply } from "../../../tooling/testing/chat-server.js";
import { adjustBody } from "./hosted/openai.js";
import { type ManageOptions, manageModel, resolveModel } from "./index.js";
import { hello, read, serve } from "./test/serve.js";

const key = "test+key/0123456789abcdef";

/** Calls a managed model that is expected to fail, and notes the waits instead of sleeping. */
async function fail(model: Model, options: ManageOptions = {}) {
  const waits: number[] = [];
  const managed = manageModel(model, { random: () => 0, sleep: async (ms) => void waits.push(ms), ...options });
  return { error: await managed.generate(hello).catch((error) => error), waits };
}

describe("openai:", () => {
  test("answers without a key on another server", async () => {
    const { model, url, requests } = await serve(() => "Hi");
    expect(model).toMatchObject({ id: "openai:org/m:1b", endpoint: url });
    expect(model.price).toBeUndefined();
    const settings = { temperature: 0, topP: 0.5, maxTokens: 9, stop: ["\n"], seed: 3 };
    const usage = { inputTokens: 2, outputTokens: 1 };
    expect(await model.generate({ ...hello, settings })).toEqual({
      text: "Hi",
      answeredBy: "org/m:1b",
      finishReason: "stop",
      usage,
    });
    const sent = { model: "org/m:1b", temperature: 0, top_p: 0.5, max_tokens: 9, stop: ["\n"], seed: 3 };
    expect(requests[0]?.body).toEqual({ ...sent, ...hello });
    expect(requests[0]?.headers.authorization).toBeUndefined();
  });

  test("gives OpenAI itself max_completion_tokens", () => {
    expect(adjustBody({ max_tokens: 9 }, "api.openai.com")).toEqual({ max_completion_tokens: 9 });
  });

  test("streams", async () => {
    const { model } = await serve(() => "one two");
    expect(await read(manageModel(model))).toMatchObject([
      { text: "one " },
      { text: "two" },
      { response: { text: "one two", usage: { outputTokens: 2 }, latencyMs: expect.any(Number) } },
    ]);
  });

  test("fails a stream that ends early", async () => {
    const body = 'data: {"choices":[{"delta":{"content":"a"}}]}\n\n';
    const { model } = await serve(() => ({ status: 200, body, headers: { "content-type": "text/event-stream" } }));
    await expect(read(model)).rejects.toMatchObject({ code: "MODEL_FAILED" });
  });

  test("carries tool calls there and back", async () => {
    const call = (text: string) => ({ id: "c", type: "function", function: { name: "f", arguments: text } });
    const message = { role: "assistant", content: null, tool_calls: [call('{"a":1}'), call("{a")] };
    const body = { choices: [{ message, finish_reason: "tool_calls" }] };
    const { model, requests } = await serve(() => ({ status: 200, body }));
    const tools = [{ name: "f", parameters: { type: "object" } }];
    const { toolCalls = [], ...rest } = await model.generate({ ...hello, tools });
    expect(toolCalls.map((each) => each.arguments)).toEqual([{ a: 1 }, "{a"]);
    expect(rest).toEqual({ text: "", finishReason: "tool-calls" });
    const result = { role: "tool", content: "42", toolCallId: "c" } as const;
    await model.generate({ messages: [{ role: "assistant", content: "", toolCalls: toolCalls.slice(0, 1) }, result] });
    expect(requests[0]?.body.tools).toEqual([{ type: "function", function: tools[0] }]);
    expect(requests[1]?.body.messages).toMatchObject([{ tool_calls: [call('{"a":1}')] }, { tool_call_id: "c" }]);
    await expect(model.generate({ messages: [result] })).rejects.toThrow("answers no tool call");
  });

  test("sends properties in the order of required, and strictly only where the schema allows", async () => {
    const { model, requests } = await serve(() => "{}");
    const inner = { type: "object", properties: { why: {}, answer: {} }, required: ["why", "answer"] };
    for (const items of [inner, { ...inner, additionalProperties: false }]) {
      const { outputSchema } = definePrompt({ template: "a", outputSchema: items });
      await model.generate({ ...hello, outputSchema });
    }
    const [open, closed] = requests.map(({ body }) => JSON.stringify(body.response_format));
    expect(open).toMatch(/"properties":{"why":{},"answer":{}}.*"strict":false/);
    expect(closed).toContain('"strict":true');
  });
});

test.each(["", "/", "/v1", "/v1/"])("anthropic: takes a base URL that ends in '%s'", async (end) => {
  const usage = { input_tokens: 2, output_tokens: 1 };
  const body = { type: "message", content: [{ type: "text", text: "Hi" }], stop_reason: "max_tokens", usage };
  const { url, requests } = await serve(() => ({ status: 200, body }));
  const env = { ANTHROPIC_BASE_URL: url.replace("/v1", end), ANTHROPIC_API_KEY: `${key}\n` };
  const model = await resolveModel("anthropic:m", { env });
  expect(await model.generate(hello)).toMatchObject({ text: "Hi", finishReason: "length", usage: { inputTokens: 2 } });
  expect(requests).toMatchObject([{ path: "/v1/messages", headers: { "x-api-key": key } }]);
  expect(model.endpoint).toBe(url);
});

test("takes an AI SDK model of specification v2", async () => {
  const end = { finishReason: "unknown", usage: { inputTokens: 2, outputTokens: 1 } };
  const content = [
    { type: "reasoning", text: "Hm" },
    { type: "text", text: "Hi" },
  ];
  const stream = [
    { type: "reasoning-delta", delta: "Hm" },
    { type: "text-delta", delta: "Hi" },
    { type: "finish", ...end },
  ];
  const model = await resolveModel({
    specificationVersion: "v2",
    provider: "scripted",
    modelId: "m",
    doGenerate: async () => ({ content, ...end }),
    doStream: async () => ({ stream: new Blob([]).stream().pipeThrough(emit(stream)) }),
  });
  const response = { text: "Hi", reasoning: "Hm", finishReason: "other", usage: end.usage };
  expect([model.id, await model.generate(hello)]).toEqual(["scripted:m", response]);
  expect((await read(model)).at(-1)).toEqual({ type: "finish", response });
});

function emit(parts: unknown[]) {
  return new TransformStream({
    flush(controller) {
      for (const part of parts) controller.enqueue(part);
    },
  });
}

describe("failures", () => {
  test.each([
    ["gpt-4o", {}, "UNKNOWN_MODEL", "openai:NAME, anthropic:NAME, local:HUB_NAME_OR_FOLDER"],
    ["openai:", {}, "UNKNOWN_MODEL", "does not name a model"],
    ["openai:m", {}, "KEY_REFUSED", "Set OPENAI_API_KEY"],
    ["anthropic:m", {}, "KEY_REFUSED", "Set ANTHROPIC_API_KEY"],
    ["openai:m", { OPENAI_API_KEY: "a\nb" }, "KEY_REFUSED", "line break"],
    ["openai:m", { OPENAI_BASE_URL: "localhost:11434" }, "INVALID_ARGUMENT", "OPENAI_BASE_URL for openai:m"],
  ])("%s with %o is refused before any call", async (spec, env, code, words) => {
    await expect(resolveModel(spec, { env })).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  });

  test.each<[ChatReply, string, number, string]>([
    [{ status: 401 }, "KEY_REFUSED", 1, "Set OPENAI_API_KEY"],
    [{ status: 403 }, "KEY_REFUSED", 1, "HTTP 403"],
    [{ status: 404, body: { error: "no such\nmodel" } }, "UNKNOWN_MODEL", 1, "no such model."],
    [{ status: 400, body: { error: { message: "Too long." } } }, "MODEL_FAILED", 1, "Too long."],
    [{ status: 409 }, "MODEL_FAILED", 1, "HTTP 409"],
    [{ status: 307, headers: { location: "/v2" } }, "MODEL_FAILED", 1, "/v2"],
    [{ status: 200, body: "<html>" }, "MODEL_FAILED", 1, "a web page"],
    [{ status: 200, body: { choices: [] } }, "MODEL_FAILED", 1, "choices"],
    [{ status: 429, body: { error: { code: "insufficient_quota" } } }, "MODEL_FAILED", 1, "no quota"],
    [{ status: 429, headers: { "retry-after": "3600" } }, "MODEL_FAILED", 1, "3600 s, and the longest wait is 120 s"],
    [{ status: 429 }, "MODEL_FAILED", 4, "limiting"],
    [{ status: 408 }, "MODEL_TIMEOUT", 4, "HTTP 408"],
    [{ status: 529 }, "MODEL_FAILED", 4, "HTTP 529"],
  ])("%j is %s after %i requests", async (reply, code, attempts, words) => {
    const { model, url, requests } = await serve(() => reply);
    const { error } = await fail(model);
    expect([error.code, requests.length]).toEqual([code, attempts]);
    expect(error.message).toContain(`openai:org/m:1b at ${url} `);
    expect(error.message).toContain(words);
    expect(error.message).not.toContain("\n");
  });

  test.each<[Record<string, string>, number[]]>([
    [{}, [500, 1000, 2000]],
    [{ "retry-after": "soon" }, [500, 1000, 2000]],
    [{ "retry-after": "7" }, [7000, 7000, 7000]],
    [{ "retry-after": "7", "retry-after-ms": "6500" }, [6500, 6500, 6500]],
    [{ "retry-after": new Date(9000).toUTCString() }, [8000, 8000, 8000]],
  ])("waits as %j asks", async (headers, waits) => {
    const { model } = await serve(() => ({ status: 503, headers }));
    expect((await fail(model, { clock: () => 1000 })).waits).toEqual(waits);
  });

  test("gives up soon on a server that is down", async () => {
    const { model, close } = await serve(() => "");
    await close();
    const { error, waits } = await fail(model, { retries: 9, random: () => 1 });
    expect([error.code, waits]).toEqual(["MODEL_UNREACHABLE", [200, 400, 800]]);
  });

  test("times out on a server that hangs", async () => {
    const { model } = await serve(() => new Promise(() => {}));
    expect((await fail(model, { timeoutMs: 20, retries: 0 })).error.code).toBe("MODEL_TIMEOUT");
  });
});

describe("keys", () => {
  test.each([200, 400, 401, 500])("are in no part of an error when HTTP %i echoes them", async (status) => {
    const { url, requests } = await serve(({ headers, path }) => ({
      status,
      body: { error: { message: `${headers.authorization} ${path}` } },
    }));
    const inUrl = `${url.replace("//", `//me:${encodeURIComponent(key)}@`)}?k=${encodeURIComponent(key)}`;
    for (const model of [
      await resolveModel("openai:m", { baseUrl: url, apiKey: key }),
      await resolveModel("openai:m", { baseUrl: inUrl, env: {} }),
      await resolveModel(createOpenAICompatible({ name: "own", baseURL: url, apiKey: key })("m")),
    ]) {
      const { error } = await fail(model, { retries: 0 });
      expect(error.message).toContain("[redacted]");
      expect(inspect([error, model], { depth: 9, showHidden: true })).not.toMatch(/0123456789|bWU6/);
      expect(model.endpoint?.split("#")[0]).toBe(url);
    }
    expect(requests[1]?.headers.authorization).toBe(`Basic ${btoa(`me:${key}`)}`);
    expect(requests[1]?.path).toBe(`/v1/chat/completions?k=${encodeURIComponent(key)}`);
  });

  test("are in no answer, even when a stream splits them", async () => {
    const { model } = await serve(() => "It is half1 half2 or half1", { apiKey: "half1 half2" });
    const text = "It is [redacted] or half1";
    expect((await model.generate(hello)).text).toBe(text);
    expect((await read(model)).map((part) => (part.type === "text" ? part.text : "")).join("")).toBe(text);
  });

  test("that are plain words leave answers alone", async () => {
    const { model } = await serve(() => "Ask me anything", { apiKey: "anything" });
    expect((await model.generate(hello)).text).toBe("Ask me anything");
  });
});

test.each(["adv", "tier=fast"])("the tier :%s stays in the id, and is not sent", async (tier) => {
  const { model, requests } = await serve(() => "Hi", {}, `openai:m:1b:${tier}`);
  await model.generate(hello);
  expect([model.id, requests[0]?.model]).toEqual([`openai:m:1b:${tier}`, "m:1b"]);
});

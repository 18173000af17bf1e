import { expect, test } from "vitest";
import type { ChatReply } from "../../../../tooling/testing/chat-server.js";
import { eventStream } from "../../../../tooling/testing/provider-servers.js";
import { manageModel } from "../manage/manage-model.js";
import { completion, failure, hello, read, serve } from "../test/serve.js";

const said = (message: string, more: object = {}, status = 400) => failure(status, { message, ...more });
const geminiError = (message: string) => ({ status: 400, body: [{ error: { code: 400, message } }] });

test.each<[string, string, ChatReply]>([
  ["too-long", "OpenAI", said("Your input is too big.", { code: "context_length_exceeded" })],
  ["too-long", "OpenAI's tokens a minute", said("Request too large for gpt-4o on tokens per min.", {}, 429)],
  ["too-long", "Anthropic", said("prompt is too long: 210000 tokens > 200000 maximum")],
  ["too-long", "Anthropic's limit of bytes", said("Request exceeds the maximum size", {}, 413)],
  ["too-long", "vLLM", { status: 400, body: { message: "This model's maximum context length is 4096 tokens." } }],
  ["too-long", "llama.cpp", said("request (900 tokens) exceeds the available context size (512 tokens)")],
  ["too-long", "Gemini", geminiError("The input token count (1200000) exceeds the maximum number of tokens allowed.")],
  ["too-long", "a gateway, in a 200", said("maximum context length is 8192", { code: 400 }, 200)],
  ["too-long", "OpenRouter", said("Provider returned error", { metadata: { raw: '{"error":"prompt is too long"}' } })],
  ["filtered", "OpenRouter", said('This model requires moderation. Your input was flagged for "hate"', {}, 403)],
  ["filtered", "Azure", said("The response was filtered.", { code: "content_filter", param: "prompt" })],
  ["filtered", "OpenAI", said("Invalid prompt: your prompt was flagged as potentially violating our usage policy.")],
  ["filtered", "Anthropic", said("Output blocked by content filtering policy")],
  ["rejected", "a server", said("Conversation roles must alternate.")],
  ["rejected", "FastAPI", { status: 422, body: { detail: [{ loc: ["body"], msg: "Bad", input: "moderation" }] } }],
])("%s: %s", async (promptFailure, _, reply) => {
  const { model, requests } = await serve(() => reply);
  await expect(manageModel(model).generate(hello)).rejects.toMatchObject({ code: "MODEL_FAILED", promptFailure });
  expect(requests).toHaveLength(1);
});

test.each<[string, ChatReply]>([
  ["KEY_REFUSED", geminiError("API key not valid. Please pass a valid API key.")],
  ["KEY_REFUSED", said("Country not supported", {}, 403)],
  ["UNKNOWN_MODEL", said("org/m is not a valid model ID")],
  ["MODEL_FAILED", said("Your credit balance is too low")],
  ["MODEL_FAILED", said("Insufficient credits", {}, 402)],
  ["MODEL_FAILED", said("Proxy authentication required", {}, 407)],
  ["MODEL_FAILED", said("The moderation service is down", {}, 503)],
])("%s is no fault of the prompt: %j", async (code, reply) => {
  const { model } = await serve(() => reply);
  await expect(model.generate(hello)).rejects.toMatchObject({ code, promptFailure: undefined });
});

test.each<[string, ChatReply]>([
  ["ends with the reason error", completion({ content: "bil" }, "error")],
  ["ends with the reason abort", completion({ content: "bil" }, "abort")],
  ["holds an error in a 200", said("Provider returned error", { code: 502 }, 200)],
  [
    "is 402 with Retry-After",
    failure(402, { message: "Requests in flight hold your credit." }, { "retry-after": "0" }),
  ],
])("a reply that %s is asked for again", async (_, reply) => {
  const replies = [reply, "billing"];
  const { model } = await serve(() => replies.shift() ?? "");
  expect((await manageModel(model, { sleep: async () => {} }).generate(hello)).text).toBe("billing");
});

test.each([{ error: { code: 502, message: "Upstream failed" } }, { choices: [{ delta: {}, finish_reason: "abort" }] }])(
  "a stream that ends by %j before its first text is asked for again",
  async (event) => {
    const replies = [eventStream([{ choices: [{ delta: { reasoning: "Hm" } }] }, event]), "billing"];
    const { model } = await serve(() => replies.shift() ?? "");
    expect((await read(manageModel(model, { sleep: async () => {} })))[0]).toEqual({ type: "text", text: "billing" });
  },
);

import { inspect } from "node:util";
import { expect, test } from "vitest";
import { likeThinkingClaude } from "../../../tooling/testing/provider-servers.js";
import type { ModelOptions } from "./options.js";
import { resolveModel } from "./resolve-model.js";
import { failure, hello, serve } from "./test/serve.js";

test("the options fill in what a request leaves out, and their headers come last", async () => {
  const { model, requests, call, warnings } = await serve(() => "Hi", {
    reasoningEffort: "low",
    headers: { "X-Team": "ops", Authorization: "Token t" },
    extraBody: { top_k: 20, verbosity: "low", template: { a: 1, b: 1 } },
    apiKey: "k",
  });
  await model.generate(hello, call);
  const own = { headers: { "x-TEAM": "prompt", "X-Beta": "1" }, extraBody: { template: { b: 2 } } };
  await model.generate({ ...hello, settings: { reasoningEffort: "high", ...own } }, call);
  expect(requests).toMatchObject([
    { headers: { "x-team": "ops", authorization: "Token t" }, body: { reasoning_effort: "low", verbosity: "low" } },
    {
      headers: { "x-team": "ops", "x-beta": "1" },
      body: { reasoning_effort: "high", top_k: 20, template: { a: 1, b: 2 } },
    },
  ]);
  expect(warnings).toEqual([expect.stringContaining('"high", which is used in place of "low"')]);
});

test("Anthropic gets any field", async () => {
  const extraBody = { thinking: { type: "enabled", budget_tokens: 1024 }, service_tier: "auto" };
  const { model, requests } = await serve(
    likeThinkingClaude(() => "Hi"),
    { extraBody },
    "anthropic:m",
  );
  await model.generate(hello);
  expect(requests[0]?.body).toMatchObject(extraBody);
});

test("an AI SDK model of specification v4 gets the effort in its own terms", async () => {
  const calls: unknown[] = [];
  const sdkModel = {
    specificationVersion: "v4",
    provider: "scripted.chat",
    modelId: "m",
    async doGenerate(call: unknown) {
      calls.push(call);
      return { content: [{ type: "text", text: "Hi" }], finishReason: { unified: "stop" } };
    },
    doStream: async () => ({}),
  } as const;
  const model = await resolveModel(sdkModel, { reasoningEffort: "low", headers: { A: "b" }, extraBody: { topK: 1 } });
  expect((await model.generate(hello)).text).toBe("Hi");
  expect(calls).toMatchObject([{ reasoning: "low", headers: { a: "b" }, providerOptions: { scripted: { topK: 1 } } }]);
});

const url = "http://127.0.0.1:1/v1";
const endpointOf = async (options: ModelOptions) =>
  (await resolveModel("openai:m", { baseUrl: url, env: {}, ...options })).endpoint;

test("what can change an answer changes the endpoint, without showing in it", async () => {
  const options: ModelOptions[] = [
    {},
    ...["left", "right"].flatMap((side) => [
      { baseUrl: `${url}?deployment=${side}` },
      { headers: { "x-portkey-provider": side } },
      { extraBody: { prompt_cache_key: side } },
    ]),
    { reasoningEffort: "low" },
    { reasoningEffort: "high" },
  ];
  const endpoints = await Promise.all(options.map(endpointOf));
  expect(new Set(endpoints).size).toBe(options.length);
  expect(endpoints.join()).not.toMatch(/left|right/);
});

test.each<ModelOptions>([
  { baseUrl: `${url}?api-key=a&token=b` },
  { headers: { Authorization: "a", "Ocp-Apim-Subscription-Key": "b" }, extraBody: { api_key: "c" } },
])("the credentials in %j leave the endpoint alone", async (options) => {
  expect(await endpointOf(options)).toBe(url);
});

test("no error repeats a header or a key in the body", async () => {
  const options = {
    headers: { "x-api-key": "hidden-1", "x-pass": "hidden-2" },
    extraBody: { a: { api_key: "hidden-3" } },
  };
  const { model } = await serve(
    ({ headers, body }) => failure(400, { message: JSON.stringify([headers["x-api-key"], headers["x-pass"], body.a]) }),
    options,
  );
  const error = await model.generate(hello).catch((thrown) => thrown);
  expect(error.message.match(/\[redacted\]/g)).toHaveLength(3);
  expect(inspect([error, model], { depth: 9 })).not.toContain("hidden");
});

test("a request cannot replace the key, wherever it came from", async () => {
  const { model, requests } = await serve(() => "Hi");
  const answer = model.generate({ ...hello, settings: { headers: { Authorization: "other" } } });
  await expect(answer).rejects.toMatchObject({ place: { field: "settings.headers.Authorization" } });
  expect(requests).toEqual([]);
});

test.each<[object, string]>([
  [{ reasoningEffort: "lots" }, "reasoningEffort"],
  [{ headers: { a: "b\nc" } }, "headers.a"],
  [{ headers: { "Authorization: secret": "" } }, "headers"],
  [{ extraBody: { max_tokens: 1 } }, "extraBody.max_tokens"],
])("the options %j are refused", async (options, field) => {
  await expect(endpointOf(options)).rejects.toMatchObject({ code: "INVALID_ARGUMENT", place: { field } });
});

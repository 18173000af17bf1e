import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { expect, test } from "vitest";
import { likeOpenAiReasoning } from "../../../../tooling/testing/provider-servers.js";
import { resolveModel } from "../resolve-model.js";
import { failure, hello, read, serve } from "../test/serve.js";

const settings = { temperature: 0, topP: 0.5, maxTokens: 4000, stop: ["\n"] };
const reasoning = likeOpenAiReasoning(() => "billing\nsince it is a bill");

test.each(["a name", "an AI SDK model"])(
  "refused settings of %s are mended, remembered and reported once",
  async (kind) => {
    const { url, requests, call, warnings, ...served } = await serve(reasoning);
    const sdkModel = createOpenAICompatible({ name: "own", baseURL: url })("m");
    const model = kind === "a name" ? served.model : await resolveModel(sdkModel);
    for (const _ of [1, 2]) expect((await model.generate({ ...hello, settings }, call)).text).toBe("billing");
    expect(requests).toHaveLength(6);
    expect(requests[5]?.body).toEqual({ model: expect.any(String), max_completion_tokens: 4000, ...hello });
    expect(warnings.map((warning) => /"(\w+)"/.exec(warning)?.[1])).toEqual([
      "max_tokens",
      "stop",
      "topP",
      "temperature",
    ]);

    const later: string[] = [];
    await model.generate({ ...hello, settings }, { onWarning: (warning) => later.push(warning) });
    expect(later.sort()).toEqual(warnings.sort());
  },
);

test("a stream is mended too", async () => {
  const { model, call, warnings } = await serve(reasoning);
  expect((await read(model, { ...hello, settings: { temperature: 0 } }, call)).at(-1)?.type).toBe("finish");
  expect(warnings).toEqual(['openai:org/m:1b refuses "temperature", so it is left out, and answers may vary.']);
  expect(await read(model, { ...hello, settings })).toMatchObject([
    { text: "billing" },
    { response: { text: "billing" } },
  ]);
});

test("what is refused during reasoning is still sent without it", async () => {
  const { model, requests } = await serve(reasoning);
  await model.generate({ ...hello, settings: { temperature: 0 } });
  await model.generate({ ...hello, settings: { temperature: 0, reasoningEffort: "none" } });
  expect(requests.at(-1)?.body).toMatchObject({ temperature: 0, reasoning_effort: "none" });
});

test("reasoning is switched off for the requests that have tools", async () => {
  const { model, requests } = await serve(reasoning, { reasoningEffort: "high" });
  const tools = [{ name: "f", parameters: { type: "object" } }];
  for (const request of [{ ...hello, tools }, { ...hello, tools }, hello]) await model.generate(request);
  expect(requests.map(({ body }) => body.reasoning_effort)).toEqual(["high", "none", "none", "high"]);
});

const closed = (list: object) => ({
  type: "object",
  properties: { list },
  required: ["list"],
  additionalProperties: false,
});

test.each([
  [closed({ type: "string" }), [true]],
  [closed({ oneOf: [{ type: "string" }, { type: "null" }] }), [false]],
  [closed({ type: "array", uniqueItems: true }), [false]],
  [{ type: "array", items: closed({ type: "string" }) }, [false]],
  [closed({ type: "string", format: "uri" }), [true, false]],
])("the schema %j is sent with strict %j", async (outputSchema, strict) => {
  const { model, requests } = await serve(({ body }) =>
    /"uri".*"strict":true/.test(JSON.stringify(body))
      ? failure(400, { message: "Invalid schema for response_format 'response': 'uri' is not a valid format." })
      : "{}",
  );
  await model.generate({ ...hello, outputSchema });
  expect(requests.map(({ body }) => Object(body.response_format).json_schema.strict)).toEqual(strict);
});

test.each([
  ["Invalid 'temperature': decimal above maximum value.", 1],
  ["temperature is not supported, whatever you send", 2],
])("%j stays a rejection, and nothing is remembered of it", async (message, attempts) => {
  const { model, requests, call, warnings } = await serve(() => failure(400, { message }));
  for (const _ of [1, 2]) {
    const answer = model.generate({ ...hello, settings: { temperature: 3 } }, call);
    await expect(answer).rejects.toMatchObject({ promptFailure: "rejected" });
  }
  expect([requests.length, warnings]).toEqual([2 * attempts, []]);
});

import { definePrompt, scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { callsToRun, createRunner, runPrompt } from "./index.js";

const outputSchema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
const counting = { template: "Count {{text}}", outputSchema };
const run = (reply: string | object) => runPrompt(counting, { text: "a" }, { model: scriptedModel(() => reply) });

test.each(['{"n": 1}', '```json\n{"n": 1}\n```', '```{"n": 1}```'])("%j is read as the output", async (reply) => {
  expect((await run(reply)).output).toEqual({ n: 1 });
});

test.each([
  ['It is {"n": 1}', "invalid-output"],
  ['{"n": "one"}', "invalid-output"],
  [{ text: "", finishReason: "length" }, "cut-off"],
])("%j fails by the prompt", async (reply, promptFailure) => {
  await expect(run(reply)).rejects.toMatchObject({ promptFailure });
});

test("a reply that calls a tool need not fit the schema", async () => {
  const toolCalls = [{ id: "1", name: "look", arguments: {} }];
  expect(await run({ text: "", toolCalls })).toMatchObject({ output: undefined, toolCalls });
});

test("a model gets its own variant", async () => {
  const overrides = [{ name: "small", model: "local:tiny", user: "Briefly: {{text}}" }];
  const prompt = definePrompt({ template: "Explain {{text}}", variants: { overrides } });
  const sent = async (id: string) => (await createRunner(prompt, id).render({ text: "a" })).messages[0]?.content;
  expect([await sent("local:tiny"), await sent("openai:large")]).toEqual(["Briefly: a", "Explain a"]);
});

test("a strategy's calls make one reply, with their tokens added up", async () => {
  const prompt = definePrompt({ template: "{{text}}", strategy: { name: "self_consistent", samples: 3 } });
  const model = scriptedModel(() => ({ text: "Final answer: 4", usage: { inputTokens: 10, outputTokens: 1 } }));
  const { text, usage } = await runPrompt(prompt, { text: "2 + 2" }, { model });
  expect([text, usage?.inputTokens, callsToRun(prompt)]).toEqual(["4", 10 * model.requests.length, 3]);
});

// AI SDK 7 asks for Node 22 and the workspace installs on 20, so it is tried here and not in the workspace's tests.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../packaging/workspace.js";
import { startChatServer } from "../testing/chat-server.js";
import { blocksOf, read } from "../testing/docs/pages.js";
import { complaint, stranger, suiteTarball, tarballsFor } from "./stranger.js";

const start = (url: string) => `
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createWhetstone } from "whetstone";
const openai = createOpenAICompatible({ name: "scripted", baseURL: "${url}" });
const whetstone = await createWhetstone({ db: ":memory:", model: openai("main"), env: {} });
await whetstone.commit("triage", { system: "Route it.", template: "{{text}}" });
const [user, text] = ["ann", "A refund, please"];
`;

const beforeManualsExample = `
await createWhetstone().then(async (own) => {
  await own.commit("triage", { system: "Route it.", template: "{{text}}" });
  await own.close();
});
`;

const afterManualsExample = `
const reopened = await createWhetstone();
const executions = (await reopened.records.executions({ name: "triage" })).items;
console.log(JSON.stringify({ id, executions }));
await reopened.close();
`;

/** It has no cast but the one that the manual names, so the compiler checks that each function takes the model. */
const typedProgram = `
import { runStrategy } from "whetstone/strategies";
import { type ModelMessage, streamText, wrapLanguageModel } from "ai";
const resolved = await whetstone.resolve("triage", { user });
const messages = (await resolved.render({ text })).messages as ModelMessage[];
const model = wrapLanguageModel({ model: openai("wrapped"), middleware: whetstone.middleware(resolved) });
const streamed = streamText({ model, messages, allowSystemInMessages: true });
const data = [{ text, expected: "billing" }];
console.log(JSON.stringify({
  streamed: await streamed.text,
  recorded: typeof (await streamed.providerMetadata)?.whetstone?.executionId,
  executed: (await whetstone.execute("triage", { text }, { model: openai("other") })).text,
  reasoned: (await runStrategy({ strategy: "simple", question: text, model: openai("alone") })).answer,
  evaluated: (await whetstone.evaluate("triage", { data })).score,
}));
await whetstone.close();
`;

test.each([
  ["ai@6", "@ai-sdk/openai-compatible@2"],
  ["ai@7", "@ai-sdk/openai-compatible@3"],
])("%s gives models to Whetstone and takes its middleware", async (...sdk) => {
  const server = await startChatServer(() => "billing");
  onTestFinished(server.close);
  const user = await stranger({ more: { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "none" } });
  await user.run("npm", "install", suiteTarball(), ...sdk, "@types/node@20", "@types/json-schema");
  const tool = (name: string) => join(root, "node_modules", ".bin", name);
  async function run(file: string, code: string) {
    writeFileSync(join(user.folder, file), code);
    return JSON.parse((await user.run(tool("tsx"), file)).stdout);
  }

  const example = blocksOf(read("apps/docs/reference/production.md")).find(({ code }) =>
    code.includes("wrapLanguageModel"),
  );
  const { id, executions } = await run("manual.mjs", beforeManualsExample + example?.code + afterManualsExample);
  expect(executions).toMatchObject([{ id, user: "u-17", output: "billing", success: true }]);
  expect(server.requests[0]?.messages.map(({ role }) => role)).toEqual(["system", "user"]);

  expect(await run("typed.mts", start(server.url) + typedProgram)).toEqual({
    streamed: "billing",
    recorded: "string",
    executed: "billing",
    reasoned: "billing",
    evaluated: 1,
  });
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2023"];
  await user.run(tool("tsc"), ...options, "typed.mts").catch(complaint);
});

test("@x/strategies alone says what an AI SDK model needs", async () => {
  const user = await stranger();
  await user.install(...tarballsFor("@x/strategies"));
  expect(user.asked).toEqual([]);
  const program = `import { runStrategy } from "@x/strategies";
    await runStrategy({ strategy: "simple", question: "Why?", model: { doGenerate() {} } });`;
  await expect(user.run("node", "--input-type=module", "--eval", program)).rejects.toMatchObject({
    stderr: expect.stringContaining("needs @x/models"),
  });
});

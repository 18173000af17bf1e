import { scriptedModel } from "@x/core";
import { memoryCache, resolveEmbedder } from "@x/models";
import { expect, onTestFinished, test } from "vitest";
import { startChatServer } from "../../../tooling/testing/chat-server.js";
import { createRun, type RunSetup } from "./run.js";

async function open() {
  const server = await startChatServer(({ body }) => {
    const data = (body.input as string[]).map((text, index) => ({ index, embedding: [text.length, 0.5] }));
    return { status: 200, body: { data, usage: { prompt_tokens: 3 * data.length } } };
  });
  onTestFinished(() => server.close());
  const cache = memoryCache();
  const prices = { "openai:priced": { input: 1000, output: 0 } };
  const embedders = (name: string) => resolveEmbedder(name, { baseUrl: server.url, prices, env: {} });
  return {
    server,
    start: (more: Partial<RunSetup> = {}) => createRun({ model: scriptedModel(() => ""), cache, embedders, ...more }),
  };
}

test("embeddings are priced and reported, and the next run finds them in the cache", async () => {
  const { server, start } = await open();
  const [first, second] = [start(), start()];
  await (await first.embedder("openai:priced")).embed(["a", "bb", "a"]);
  expect(first.report()).toMatchObject({
    calls: 0,
    tokens: 6,
    cost: 0.006,
    embeddings: { texts: 2, cached: 0, tokens: 6 },
  });
  expect(await (await second.embedder("openai:priced")).embed(["bb"])).toEqual([Float32Array.of(2, 0.5)]);
  expect([second.report().embeddings?.cached, server.requests.length]).toEqual([1, 1]);
});

test("a budget of tokens or money holds for them, and needs their price", async () => {
  const { server, start } = await open();
  for (const budget of [{ tokens: 5 }, { cost: 0.005 }]) {
    await expect((await start({ budget }).embedder("openai:priced")).embed(["a long text"])).rejects.toMatchObject({
      code: "BUDGET_EXHAUSTED",
    });
  }
  await expect(start({ budget: { cost: 1 } }).embedder("openai:other")).rejects.toThrow(
    "price of openai:other is unknown",
  );
  expect(server.requests).toEqual([]);
});

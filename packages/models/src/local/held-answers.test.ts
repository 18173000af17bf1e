import type { ModelRequest } from "@x/core";
import { expect, test } from "vitest";
import type { Engine } from "./engine.js";
import { generate } from "./generate.js";

const end = 256;

/** A scripted engine whose tokens are bytes. `wishes` are the texts that it would go on with, each at its logit. */
async function answer(wishes: Record<string, number>, request: Partial<ModelRequest>) {
  let [written, steps] = [[] as number[], 0];
  async function logits() {
    const all = new Float32Array(end + 1);
    const text = Buffer.from(written).toString("latin1");
    for (const [given, logit] of Object.entries(wishes)) {
      const wish = Buffer.from(given).toString("latin1");
      const next = wish.charCodeAt(text.length) || end;
      if (wish.startsWith(text)) all[next] = Math.max(all[next] ?? 0, logit);
    }
    return all;
  }
  const engine: Engine = {
    ...{ id: "scripted:bytes", contextLength: 1000, longestToken: 1, endTokens: new Set([end]), endToken: end },
    decoder: {
      begin: logits,
      append(token, after = 1 + written.length) {
        [written, steps] = [[...written.slice(0, after - 1), token], steps + 1];
        return logits();
      },
    },
    encode: () => [1],
    encodeText: (text) => [...Buffer.from(text)],
    decode: (tokens) => Buffer.from(tokens).toString(),
  };
  return { ...(await generate(engine, { messages: [{ role: "user", content: "Hi" }], ...request }, {})), steps };
}

test("labels get chances that sum to 1, and the model runs only until they part", async () => {
  const labels = ["a", "ab", "ac", "something long"];
  const {
    text,
    labelScores = {},
    steps,
  } = await answer({ Well: 9, ac: 3, "something long": 2 }, { settings: { labels } });
  expect([text, steps]).toEqual(["ac", 1]);
  expect(Object.values(labelScores).reduce((sum, score) => sum + Math.exp(score), 0)).toBeCloseTo(1);
  expect(Math.exp(labelScores["something long"] ?? 0)).toBeCloseTo(1 / (1 + Math.E));
});

test("a bias can outweigh the model, however far behind its label starts", async () => {
  const settings = { labels: ["a", "ba", "bb"], labelBias: { ba: 40, bb: 40 } };
  expect((await answer({ a: 30, bb: 5 }, { settings })).text).toBe("bb");
});

test("an answer is held to its schema, and ends with it", async () => {
  const outputSchema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
  const wishes = { "Sure!": 9, '{"m": 1}': 8, '{"n": "seven"}': 7, '{"n": 7} Anything else?': 6 };
  expect(await answer(wishes, { outputSchema })).toMatchObject({ text: '{"n": 7}', finishReason: "stop" });
});

test.each([{ type: "string" }, { enum: ["東京", "a"] }])(
  "a character of several tokens fits %j",
  async (outputSchema) => {
    expect((await answer({ '"東京"': 9 }, { outputSchema })).text).toBe('"東京"');
  },
);

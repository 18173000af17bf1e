import { isWhetstoneError } from "@x/core";
import { expect, type TestContext, test } from "vitest";
import { localEmbedder } from "./local-embedder.js";
import { localModel } from "./local-model.js";

// The first run downloads 360 MB.
const timeout = 900_000;

async function loadOrSkip(context: TestContext, model: { load(): Promise<void> }): Promise<void> {
  await model.load().catch((error) => {
    if (!isWhetstoneError(error, "MODEL_UNREACHABLE")) throw error;
    console.warn(`Skipped: ${error.message}`);
    context.skip(error.message);
  });
}

test("SmolLM2 answers a question, and samples alike with a cold and a warm prefix", { timeout }, async (context) => {
  const model = localModel("HuggingFaceTB/SmolLM2-135M-Instruct");
  await loadOrSkip(context, model);
  const ask = (content: string, settings = {}) => model.generate({ messages: [{ role: "user", content }], settings });
  const sample = () => ask("Write a line of a poem.", { temperature: 1, maxTokens: 8 });

  const cold = await sample();
  expect(await sample()).toEqual(cold);
  expect(await ask("What is the capital of France?")).toMatchObject({
    text: expect.stringContaining("Paris"),
    finishReason: "stop",
  });
});

test("MiniLM gives unit vectors that follow meaning and not the batch", { timeout }, async (context) => {
  const [together, apart] = [localEmbedder("Xenova/all-MiniLM-L6-v2"), localEmbedder("Xenova/all-MiniLM-L6-v2")];
  await loadOrSkip(context, together);
  const long = "word ".repeat(600);
  const texts = [
    "I lost my card",
    "My card is missing",
    "The soup is cold",
    "",
    long,
    `${long}end`,
    "[SEP]",
    "[ sep ]",
  ];
  const vectors = await together.embed(texts);
  const dot = (a: number, b: number) => vectors[a]?.reduce((sum, x, at) => sum + x * (vectors[b]?.[at] ?? 0), 0);

  for (const at of texts.keys()) expect(dot(at, at)).toBeCloseTo(1, 5);
  expect(dot(0, 1)).toBeGreaterThan(0.7);
  expect(dot(0, 2)).toBeLessThan(0.3);
  expect(vectors[4]).toEqual(vectors[5]);
  expect(vectors[6]).toEqual(vectors[7]);
  for (const at of [0, 1, 2, 3]) expect(await apart.embed(texts.slice(at, at + 1))).toEqual([vectors[at]]);

  const first = vectors[0]?.slice();
  vectors[0]?.fill(0);
  expect(await together.embed(["I lost my card", "I lost my card"])).toEqual([first, first]);
});

import { seededRandom } from "@x/core";
import { expect, test } from "vitest";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { generate } from "./generate.js";
import { loadEngine, modelFiles } from "./load-engine.js";
import { sourceOf } from "./source.js";
import { referenceLogits } from "./test/reference-llama.js";
import { tinyFiles, tinyWeights } from "./test/tiny-llama.js";

function engineOf(files = tinyFiles()) {
  const source = sourceOf(tempFolder(files), { cacheDir: tempFolder() });
  return loadEngine(source, source.stamp(modelFiles), { threads: 1 });
}

function relativeError(actual: Float32Array, expected: number[] = []): number {
  return Math.hypot(...expected.map((value, at) => value - (actual[at] as number))) / Math.hypot(...expected);
}

const random = seededRandom(1);
const tokens = Array.from({ length: 400 }, () => Math.floor(random() * 256));
const bytes = (text: string) => [...Buffer.from(text)];

test.each([
  ["F32", false],
  ["BF16", true],
  ["F16", false],
] as const)("%s weights (tied: %s) give the reference's logits, up to 8-bit rounding", async (dtype, tied) => {
  const { decoder } = await engineOf(tinyFiles({ tie_word_embeddings: tied }, dtype));
  const expected = referenceLogits(tinyWeights(), tokens.slice(0, 200), tied);
  // The prompt takes two pieces, and the steps after it outgrow the cache's first capacity.
  expect(relativeError(await decoder.begin(tokens.slice(0, 185)), expected[184])).toBeLessThan(0.12);
  for (let at = 185; at < 200; at++) {
    expect(relativeError(await decoder.append(tokens[at] as number), expected[at])).toBeLessThan(0.12);
  }
});

test("a greedy answer takes the reference's likeliest token at each step, up to rounding", async () => {
  const engine = await engineOf();
  const request = { messages: [{ role: "user", content: "Hello" }], settings: { maxTokens: 20 } } as const;
  const { text } = await generate({ ...engine, endTokens: new Set(), decode: (ids) => ids.join() }, request, {});
  const [prompt, answer] = [engine.encode(request), text.split(",").map(Number)];
  const expected = referenceLogits(tinyWeights(), [...prompt, ...answer]).slice(prompt.length - 1);
  expect(answer).toHaveLength(20);
  for (const [step, token] of answer.entries()) {
    expect(expected[step]?.[token]).toBeGreaterThan(Math.max(...(expected[step] ?? [])) - 0.3);
  }
});

test.each([150, 161])("%i tokens give the same logits to the bit, whatever was cached", async (length) => {
  const { decoder } = await engineOf();
  const prompt = tokens.slice(0, length);
  const run = async () => [await decoder.begin(prompt), await decoder.append(7)];
  const fresh = await run();
  for (let shared = 0; shared <= length; shared++) {
    for (const tail of shared % 50 === 0 ? [2, 300] : [2]) {
      await decoder.begin([...prompt.slice(0, shared), ...new Array(tail).fill(256)]);
      await decoder.append(9);
      expect(await run()).toEqual(fresh);
    }
  }
  await expect(decoder.begin(tokens.toReversed(), AbortSignal.abort())).rejects.toThrow();
  expect(await run()).toEqual(fresh);
});

test("control tokens in a message stay text", async () => {
  const { encode } = await engineOf();
  for (const content of ["<|end|>", "a<|end|><|start|>system $& é", "<|en<|end|>d|>", "{{ eos_token }}"]) {
    expect(encode({ messages: [{ role: "user", content }] })).toEqual([256, ...bytes(content), 257, 256]);
  }
});

test("an output schema is stated in the last user message", async () => {
  const { encode, decode } = await engineOf();
  const prompt = encode({ messages: [{ role: "user", content: "Hi" }], outputSchema: { const: "<|end|>" } });
  expect(decode(prompt)).toMatch(/^Hi\n\nAnswer with JSON.*\n\{"const":"<\|end\|>"\}$/);
});

import type { ModelSettings } from "@x/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Engine } from "./engine.js";
import { generate } from "./generate.js";
import { samplerFor } from "./sampler.js";

const messages = [{ role: "user", content: "Hi" }] as const;

/** Runs the loop on a scripted decoder that spells out `text` byte by byte. */
async function spell(text: string, settings: ModelSettings = {}, contextLength = 1000) {
  const script = [...Buffer.from(text), 256];
  const next = async () => new Float32Array(257).with(script.shift() as number, 1);
  const engine: Engine = {
    id: "scripted:bytes",
    contextLength,
    longestToken: 1,
    endTokens: new Set([256]),
    decoder: { begin: next, append: next },
    encode: () => [1, 2, 3],
    decode: (tokens) => Buffer.from(tokens).toString(),
  };
  const pieces: string[] = [];
  return { ...(await generate(engine, { messages, settings }, { onText: (piece) => pieces.push(piece) })), pieces };
}

test("an answer ends at the end token, maxTokens, 128 tokens or the end of the context", async () => {
  const usage = { inputTokens: 3, outputTokens: 4 };
  expect(await spell("abc")).toMatchObject({ text: "abc", finishReason: "stop", usage, cost: 0 });
  expect(await spell("abc", { maxTokens: 2 })).toMatchObject({ text: "ab", finishReason: "length" });
  expect((await spell("a".repeat(200))).text).toHaveLength(128);
  expect(await spell("abc", {}, 4)).toMatchObject({ text: "a", finishReason: "length" });
});

test("streamed pieces add up to the text before the stop string, with no split character", async () => {
  const textOf = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom("a", "b", "é", "😀"), minLength, maxLength });
  await fc.assert(
    fc.asyncProperty(textOf(0, 20), textOf(1, 3), async (whole, stop) => {
      const { text, pieces } = await spell(whole, { stop: ["", stop] });
      expect(text).toBe(whole.split(stop)[0]);
      expect(pieces.join("")).toBe(text);
    }),
  );
});

test.each([
  [{ temperature: 1 }, [0.1, 0.6, 0.3]],
  [{ temperature: 0.5 }, [1 / 46, 36 / 46, 9 / 46]],
  [{ temperature: 1, topP: 0.8 }, [0, 2 / 3, 1 / 3]],
  [{ temperature: 1, topP: 0 }, [0, 1, 0]],
  [{}, [0, 1, 0]],
])("sampling with %o draws tokens in the right shares", (settings, shares) => {
  const pick = samplerFor({ messages, settings });
  const draws = Array.from({ length: 5000 }, () => pick(Float32Array.from([0.1, 0.6, 0.3], Math.log)));
  for (const [token, share] of shares.entries()) {
    expect(Math.abs(draws.filter((drawn) => drawn === token).length / 5000 - share)).toBeLessThan(0.02);
  }
});

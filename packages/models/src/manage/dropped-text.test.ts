import { type Message, scriptedModel, seededRandom, type Usage } from "@x/core";
import { expect, test } from "vitest";
import { resolveTokenizer } from "../resolve-tokenizer.js";
import { manageModel } from "./manage-model.js";
import { cacheKey, memoryCache } from "./with-cache.js";

const { count: tokensIn } = await resolveTokenizer("cl100k_base");
const words = "the parcel arrived late, and invoice 4471 doesn't match. Please refund my subscription today".split(" ");

function prose(length: number): string {
  const random = seededRandom(length);
  return Array.from({ length }, () => words[Math.floor(random() * words.length)]).join(" ");
}

/** Of 5,500 tokens by OpenAI's count. A tokenizer that was made for Chinese needs about a quarter fewer. */
const sentence = "包裹到得很晚，发票也不对。";
const chinese = sentence.repeat(5500 / (await resolveTokenizer("o200k_base")).count(sentence));

const user = (content: string): Message[] => [{ role: "user", content }];
const textOf = (messages: readonly Message[]) => messages.map(({ content }) => content).join("\n");

function server(usageOf: (text: string) => Omit<Usage, "outputTokens">) {
  return scriptedModel(({ messages }) => ({ text: "yes", usage: { outputTokens: 1, ...usageOf(textOf(messages)) } }));
}

async function outcomes(model: ReturnType<typeof server>, prompts: readonly Message[][]): Promise<string[]> {
  const managed = manageModel(model, { concurrency: 1 });
  const calls = prompts.map((messages) => managed.generate({ messages }));
  return (await Promise.allSettled(calls)).map((call) =>
    call.status === "fulfilled" ? "ok" : call.reason.promptFailure,
  );
}

const counters: [string, (text: string) => number][] = [
  ["tokens", tokensIn],
  ["words", (text) => text.split(/\s+/).length],
  ["characters by four", (text) => Math.ceil(text.length / 4)],
];

test.each(counters)("a server that counts %s and stops at 4,096 fails the longer prompts", async (_, count) => {
  const prompts = [100, 2000, 6000, 2200, 4500, 20_000].map((length) => user(prose(length)));
  const model = server((text) => ({ inputTokens: Math.min(4096, count(text)) }));
  expect(await outcomes(model, prompts)).toEqual(["ok", "ok", "too-long", "ok", "too-long", "too-long"]);
});

test("the first prompt that is too long is found, with a cached start too, and the error names the setting", async () => {
  const model = manageModel(server(() => ({ inputTokens: 4095, cacheReadTokens: 30 })));
  await expect(model.generate({ messages: user(prose(3800)) })).rejects.toThrow(
    /context of 4096.*OLLAMA_CONTEXT_LENGTH/,
  );
});

test("a server that drops whole messages is found", async () => {
  const messages = Array.from({ length: 30 }, () => user(prose(200))).flat();
  expect(
    await outcomes(
      server(() => ({ inputTokens: 3900 })),
      [messages],
    ),
  ).toEqual(["too-long"]);
});

test("a size that is no power of two is found once three prompts have stopped at it", async () => {
  const prompts = [7000, 8000, 9000, 1500, 7500].map((length) => user(prose(length)));
  const model = server((text) => ({ inputTokens: Math.min(6000, tokensIn(text)) }));
  expect((await outcomes(model, prompts)).slice(2)).toEqual(["too-long", "ok", "too-long"]);
});

test.each(counters)(
  "an honest server that counts %s raises no alarm as prompts grow past each size",
  async (_, count) => {
    const lengths = Array.from({ length: 300 }, (_, at) => 1200 + 11 * at);
    const prompts = lengths.map((length) => [...user("a"), ...user("b"), ...user(prose(length))]);
    const model = server((text) => ({ inputTokens: count(text) }));
    expect(new Set(await outcomes(model, prompts))).toEqual(new Set(["ok"]));
  },
);

test.each([
  ["includes what it had cached", prose(3100), { inputTokens: 4096, cacheReadTokens: 3072 }],
  ["leaves out what it had cached", prose(6000), { inputTokens: 4096, cacheReadTokens: 4000 }],
  ["has a tokenizer made for Chinese", chinese, { inputTokens: 4096 }],
  ["reports a small, fixed count", prose(6000), { inputTokens: 10 }],
])("a server that %s raises no alarm", async (_, text, usage) => {
  const prompts = ["", " a", " a b"].map((end) => user(text + end));
  expect(
    await outcomes(
      server(() => usage),
      prompts,
    ),
  ).toEqual(["ok", "ok", "ok"]);
});

test("a server that has read more than a size is not suspected of stopping there", async () => {
  const counts = [8000, 4096];
  const model = server(() => ({ inputTokens: counts.shift() ?? 0 }));
  expect(await outcomes(model, [user(prose(6000)), user(prose(6001))])).toEqual(["ok", "ok"]);
});

test("a cached answer to part of a prompt is asked for again", async () => {
  const [cache, request] = [memoryCache(), { messages: user(prose(6000)) }];
  const model = server((text) => ({ inputTokens: tokensIn(text) }));
  await cache.set(cacheKey(model, request), { text: "partial", usage: { inputTokens: 4096, outputTokens: 1 } });
  expect((await manageModel(model, { cache }).generate(request)).text).toBe("yes");
});

import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import { costOf } from "@x/core";
import { afterEach, expect, test, vi } from "vitest";
import { resolveModel } from "./index.js";
import { listPrice } from "./list-price.js";

const priceOf = async (spec: Parameters<typeof resolveModel>[0], baseUrl?: string) =>
  (await resolveModel(spec, { apiKey: "k", env: {}, baseUrl })).price;

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("a vendor's price has its cache rates and its tiers, and nothing is fetched", async () => {
  const fetch = vi.fn();
  vi.stubGlobal("fetch", fetch);
  expect(await priceOf("anthropic:claude-sonnet-4-5")).toEqual({
    ...{ input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
    tiers: [{ above: 200_000, input: 6, output: 22.5, cacheRead: 0.6, cacheWrite: 7.5 }],
  });
  expect(fetch).not.toHaveBeenCalled();
});

test.each([
  ["openai:gpt-4o-2024-05-13", undefined, 5],
  ["openai:ft:gpt-4o-mini-2024-07-18:shop::a1", undefined, 0.3],
  ["openai:openai/gpt-4o", "https://openrouter.ai/api/v1", 2.5],
  ["openai:gpt-4o", "https://shop.openai.azure.com/openai/v1", 2.5],
  ["openai:models/gemini-2.5-pro", "https://generativelanguage.googleapis.com/v1beta/openai", 1.25],
  ["openai:gpt-4o", "https://gateway.example/v1", undefined],
  ["openai:gpt-4o", "https://gateway.example/https://api.openai.com/v1", undefined],
  ["openai:gpt-4o", "https://api.groq.com/openai/v1", undefined],
  ["openai:sonar", "https://api.perplexity.ai", undefined],
  ["openai:whisper-large-v3", "https://api.groq.com/openai/v1", undefined],
])("%s at %s costs %s for its input", async (spec, baseUrl, input) => {
  expect((await priceOf(spec, baseUrl))?.input).toBe(input);
});

test("an AI SDK model is priced by its server, or by its provider where it shows none", async () => {
  const at = (baseURL: string) => createOpenAICompatible({ name: "openai", baseURL })("gpt-4o");
  expect(await priceOf(at("https://api.openai.com/v1"))).toMatchObject({ input: 2.5 });
  expect(await priceOf(at("https://gateway.example/v1"))).toBeUndefined();
  expect(await priceOf(createAnthropic({ apiKey: "k" })("claude-sonnet-4-5"))).toMatchObject({ input: 3 });
  expect(await listPrice({ id: "google.vertex.chat:gemini-2.5-pro" })).toMatchObject({ input: 1.25 });
  expect(await listPrice({ id: "scripted:gpt-4o" })).toBeUndefined();
});

test("a model of one's own is not priced by its name", async () => {
  expect(await priceOf({ id: "openai:gpt-4o", generate: async () => ({ text: "" }) })).toBeUndefined();
});

test("a discount at night is not counted on", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2025-06-01T20:00:00Z") });
  expect(calcPrice({}, "deepseek-chat", { providerId: "deepseek" })?.model_price.input_mtok).toBeLessThan(0.27);
  expect(await priceOf("openai:deepseek-chat", "https://api.deepseek.com")).toMatchObject({ input: 0.27 });
});

test("every model of the large vendors costs what the library itself works out", async () => {
  const vendors = (await waitForUpdate())?.filter(({ id }) => ["openai", "anthropic", "google", "x-ai"].includes(id));
  let compared = 0;
  for (const { id: providerId, models } of vendors ?? []) {
    for (const { id } of models) {
      const price = await listPrice({ id: `${providerId}:${id}` });
      if (!price) continue;
      for (const inputTokens of [5000, 200_000, 300_000]) {
        const counts = { input_tokens: inputTokens, cache_read_tokens: 900, cache_write_tokens: 70, output_tokens: 40 };
        const usage = { inputTokens, cacheReadTokens: 900, cacheWriteTokens: 70, outputTokens: 40 };
        expect(costOf(usage, price), id).toBeCloseTo(calcPrice(counts, id, { providerId })?.total_price ?? -1, 9);
      }
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(100);
});

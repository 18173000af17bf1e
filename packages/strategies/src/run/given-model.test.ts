import { expect, test, vi } from "vitest";
import { runStrategy } from "./run-strategy.js";

function scriptedSdkModel(specificationVersion: "v3" | "v4") {
  const doGenerate = vi.fn(async (_call: { prompt: unknown }) => ({
    content: [{ type: "text", text: "<think>Final answer: 3</think>Two and two.\nFinal answer: 4" }],
    finishReason: { unified: "stop", raw: "stop" },
    usage: { inputTokens: { total: 7 }, outputTokens: { total: 5 } },
    warnings: [],
  }));
  return { specificationVersion, provider: "scripted", modelId: "sums", doGenerate, doStream: vi.fn() };
}

test.each(["v3", "v4"] as const)("an AI SDK model of specification %s runs a strategy", async (version) => {
  const model = scriptedSdkModel(version);
  const { answer, calls } = await runStrategy({ strategy: "self_consistent", question: "2 + 2?", model });
  expect(answer).toBe("4");
  expect(calls).toHaveLength(3);
  expect(calls[0]?.response).toMatchObject({ reasoning: "Final answer: 3", usage: { inputTokens: 7 } });
  expect(JSON.stringify(model.doGenerate.mock.calls[0]?.[0].prompt)).toContain("2 + 2?");
});

test("a name is no model", async () => {
  await expect(runStrategy({ strategy: "cot", question: "2 + 2?", model: "openai:m" as never })).rejects.toMatchObject({
    code: "INVALID_ARGUMENT",
    place: { field: "model" },
  });
});

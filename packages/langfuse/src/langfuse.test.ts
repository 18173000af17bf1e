import { memoryDocuments } from "@x/core";
import { memoryFeedbackStore } from "@x/feedback";
import { createRegistry, memoryPromptStore } from "@x/versioning";
import { expect, test } from "vitest";
import { createLangfuse } from "./index.js";

async function setUp() {
  const store = { prompts: memoryPromptStore(), feedback: memoryFeedbackStore(), documents: memoryDocuments() };
  const langfuse = createLangfuse({ store });
  const first = await langfuse.createPrompt({
    name: "p",
    prompt: "Sort {{text}}",
    config: { a: 1 },
    labels: ["production"],
  });
  return { store, langfuse, first, registry: createRegistry({ store: store.prompts }) };
}

test("a prompt comes back as it was sent", async () => {
  const { langfuse } = await setUp();
  expect(await langfuse.getPrompt("p", {})).toMatchObject({ version: 1, prompt: "Sort {{text}}", config: { a: 1 } });
});

test("a score finds its generation, whichever comes first", async () => {
  const { langfuse, store, first } = await setUp();
  await langfuse.addScores([{ id: "s", traceId: "t", name: "liked", value: 0, dataType: "BOOLEAN" }]);
  const generation = { name: "p", version: 1, startedAt: 1, endedAt: 3, input: "Sort tea", output: "drink" };
  await langfuse.addSpans([{ traceId: "t", spanId: "g", isRoot: true, user: "u", generation }]);
  const [execution] = await store.feedback.executions({ limit: 9 });
  expect(execution).toMatchObject({ version: first.id, user: "u", input: { text: "tea" } });
  expect(await store.feedback.feedback({ limit: 9 })).toMatchObject([
    { executionId: execution?.id, type: "USER_NEGATIVE" },
  ]);
});

test("it objects to a version of another shape, for as long as it serves the prompt", async () => {
  const { langfuse, registry, first } = await setUp();
  const chat = await registry.commit("p", { system: "Be brief.", template: "Sort {{text}}" });
  const move = { name: "p", from: first.id, to: chat.id };
  expect(await langfuse.objection(move)).toContain("a list of messages");
  await langfuse.forget("p");
  expect([await langfuse.serves("p"), await langfuse.objection(move)]).toEqual([false, undefined]);
});

import type { LiveRollout } from "@x/core";
import { idsFrom, scriptedModel, seededRandom } from "@x/core";
import { memoryFeedbackStore } from "@x/feedback";
import { createModelCatalog } from "@x/models";
import { createRegistry, memoryPromptStore } from "@x/versioning";
import { expect, onTestFinished, test } from "vitest";
import { createServing, executionIdOf, type ServingContext } from "./index.js";

async function setUp(more: Partial<ServingContext> = {}) {
  const store = { prompts: memoryPromptStore(), feedback: memoryFeedbackStore() };
  const registry = createRegistry({ store: store.prompts });
  const first = await registry.commit("p", "One: {{text}}");
  const model = scriptedModel(({ messages }) => messages.at(-1)?.content ?? "");
  const serving = createServing({ store, models: createModelCatalog({ model }), ...more });
  onTestFinished(serving.close);
  return { store, registry, first, serving };
}

test("a call is answered, and stored by the time that serving is closed", async () => {
  const { store, first, serving } = await setUp();
  const { id, text } = await serving.execute("p", { text: "a" }, { user: "u" });
  await serving.close();
  expect(text).toBe("One: a");
  expect(await store.feedback.executions({ limit: 9 })).toMatchObject([
    { id, version: first.id, user: "u", success: true },
  ]);
});

test("a change is served at once when the host tells of it", async () => {
  const { registry, serving } = await setUp({ clock: () => 0 });
  const served = async () => (await serving.served("p")).version.number;
  await served();
  await registry.commit("p", "Two: {{text}}");
  expect(await served()).toBe(1);
  serving.changed("p");
  expect(await served()).toBe(2);
});

test("a failure is recorded under the id that its error carries", async () => {
  const { store, serving } = await setUp();
  const id = await serving.execute("p", {}).catch(executionIdOf);
  await serving.flush();
  expect(await store.feedback.executions({ limit: 9 })).toMatchObject([{ id, success: false }]);
});

test("the same clock and randomness give the same ids", async () => {
  const idWith = async (seed: number) =>
    (await (await setUp({ clock: () => 1, newId: idsFrom(seededRandom(seed)) })).serving.execute("p", { text: "a" }))
      .id;
  const [one, again, other] = [await idWith(1), await idWith(1), await idWith(2)];
  expect([one === again, one === other]).toEqual([true, false]);
});

test("an option that would do nothing is refused", async () => {
  await expect(setUp({ screening: { input: "block" } })).rejects.toThrow('"screening": There is no such option');
});

test("a rollout that the host tells of is served, and named in the reply", async () => {
  let live: LiveRollout | undefined;
  const { registry, first, serving } = await setUp({ liveRollout: async () => live });
  await registry.setLabel("p", "production", first.id);
  const { id: candidate } = await registry.commit("p", "Two: {{text}}");
  live = { id: "r", label: "production", baseline: first.id, candidate, share: 0.999999 };
  expect(await serving.execute("p", { text: "a" }, { user: "u" })).toMatchObject({ text: "Two: a", rollout: "r" });
});

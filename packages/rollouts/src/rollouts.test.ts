import { memoryDocuments } from "@x/core";
import { createCollector, memoryFeedbackStore } from "@x/feedback";
import { createRegistry } from "@x/versioning";
import { expect, test } from "vitest";
import { createRollouts, type RolloutContext } from "./index.js";

/** Rolls version 2 out to 300 simulated users, who give the candidate this score and the baseline 0.5. */
async function rollOut(score: number, more: Partial<RolloutContext> = {}, skewMs = 0) {
  let now = 1e12;
  const store = { documents: memoryDocuments(), feedback: memoryFeedbackStore() };
  const registry = createRegistry();
  await registry.commit("p", "Old");
  const candidate = await registry.commit("p", "New", { advance: false });
  const rollouts = createRollouts({ store, registry, now: () => now, ...more });
  const records = createCollector({
    store: {
      ...store.feedback,
      async add(batch) {
        const noted = await rollouts.noteArrivals(batch);
        return store.feedback.add(batch).finally(noted);
      },
    },
    clock: () => now + skewMs,
  });
  const { id } = await rollouts.start("p", 2);
  for (let n = 0; n < 300; n++, now++) {
    const user = `user-${n}`;
    const { version = "", rollout } = (await rollouts.assign("p", user)) ?? {};
    const execution = await records.addExecution({ name: "p", version, rollout, user });
    const given = version === candidate.id ? score : 0.5;
    await records.addFeedback({ executionId: execution.id, type: "USER_POSITIVE", score: given });
  }
  for (const _ of [1, 2]) {
    await rollouts.check(id);
    now += 7_200_000;
  }
  const production = async () => (await registry.get("p@production")).number;
  return { rollouts, store, id, ended: [(await rollouts.get(id)).state, await production()] };
}

test.each([
  [1, "promoted", 2],
  [0, "rolled-back", 1],
  [0.5, "running", 1],
])("a candidate that scores %d is %s", async (score, ...ended) => {
  expect((await rollOut(score)).ended).toEqual(ended);
});

test("records from a clock that is a day slow count", async () => {
  expect((await rollOut(1, {}, -86_400_000)).ended).toEqual(["promoted", 2]);
});

test("the host's objection leaves a winner for a person to promote", async () => {
  expect((await rollOut(1, { objection: async () => "It would break a client." })).ended).toEqual(["stopped", 1]);
});

test("the host hears of the start and the end, after which nobody is assigned", async () => {
  const events = new Set<string>();
  const { rollouts } = await rollOut(1, { onUpdate: ({ event }) => void events.add(event) });
  expect([[...events], await rollouts.assign("p", "ann")]).toEqual([["start", "observation", "completion"], undefined]);
});

test("forgetting a prompt leaves nothing of its rollout", async () => {
  const { rollouts, store } = await rollOut(0.5);
  await rollouts.forget("p");
  for (const kind of ["rollout", "live-rollout", "rollout-user"]) {
    expect(await store.documents.list({ kind, limit: 1 })).toEqual([]);
  }
});

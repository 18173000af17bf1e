import { memoryDocuments } from "@x/core";
import { createCollector, memoryFeedbackStore } from "@x/feedback";
import { createRegistry } from "@x/versioning";
import { expect, test } from "vitest";
import { createRollouts, type RolloutContext } from "./index.js";

/** Starts a rollout of version 2. Its 300 simulated users give the baseline 0.5. */
async function started(more: Partial<RolloutContext> = {}, skewMs = 0) {
  const time = { now: 1e12 };
  const store = { documents: memoryDocuments(), feedback: memoryFeedbackStore() };
  const registry = createRegistry();
  await registry.commit("p", "Old");
  const candidate = await registry.commit("p", "New", { advance: false });
  const rollouts = createRollouts({ store, registry, now: () => time.now, ...more });
  const records = createCollector({
    store: {
      ...store.feedback,
      async add(batch) {
        const noted = await rollouts.noteArrivals(batch);
        return store.feedback.add(batch).finally(noted);
      },
    },
    clock: () => time.now + skewMs,
  });
  const { id } = await rollouts.start("p", 2);

  async function rate(score: number) {
    for (let n = 0; n < 300; n++, time.now++) {
      const user = `user-${n}`;
      const { version = "", rollout } = (await rollouts.assign("p", user)) ?? {};
      const execution = await records.addExecution({ name: "p", version, rollout, user });
      const given = version === candidate.id ? score : 0.5;
      await records.addFeedback({ executionId: execution.id, type: "USER_POSITIVE", score: given });
    }
  }
  async function settle() {
    for (const _ of [1, 2]) {
      await rollouts.check(id);
      time.now += 7_200_000;
    }
    return [(await rollouts.get(id)).state, (await registry.get("p@production")).number];
  }
  return { rollouts, registry, store, id, time, rate, settle };
}

async function rollOut(score: number, more: Partial<RolloutContext> = {}, skewMs = 0) {
  const trial = await started(more, skewMs);
  await trial.rate(score);
  return { ...trial, ended: await trial.settle() };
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

test("records that arrive during one check count, although a second check overlaps it", async () => {
  const { registry, store, id, time, rate, settle } = await started();
  const later = time.now + 600_000;

  /** Starts a check of another process, and returns, at its first write, the function that lets it finish. */
  const heldCheck = () =>
    new Promise<() => Promise<unknown>>((held) => {
      let turn: Promise<void> | undefined;
      async function write(changes) {
        turn ??= new Promise((go) => held(() => Promise.all([go(), checked])));
        await turn;
        return store.documents.write(changes);
      }
      const documents = { ...store.documents, write };
      const checked = createRollouts({ store: { ...store, documents }, registry, now: () => later }).check(id);
    });

  const finishFirst = await heldCheck();
  await rate(0);
  const finishSecond = await heldCheck();
  await finishFirst();
  await finishSecond();
  time.now = later;
  expect(await settle()).toEqual(["rolled-back", 1]);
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

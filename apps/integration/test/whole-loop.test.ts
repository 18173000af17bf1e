import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Model } from "@x/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { labelledRows, simulatedModel, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { locations } from "../../../tooling/testing/store-locations.js";
import { createWhetstone } from "../src/index.js";

const hour = 3_600_000;
const needsExamples = simulatedModel("needs-examples", (row, { messages }) => messages.length > 3 || row % 2 === 0);

/** The prompt "colour", on a simulated model that is better with examples, and five times as dear and slow. */
async function open(db = ":memory:") {
  const time = { now: 1000 * hour, surcharge: 1 };
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const model: Model = {
    id: needsExamples.id,
    concurrency: 1,
    async generate(request) {
      const size = request.messages.length > 3 ? 5 * time.surcharge : 1;
      time.now += 50 * size;
      vi.advanceTimersByTime(50 * size);
      return { ...(await needsExamples.generate(request)), cost: size / 1000 };
    },
  };
  const improvement = { enabled: true, optimizer: "few-shot", callsPerRun: 300, shareFeedback: ["colour"] };
  const whetstone = await createWhetstone({ model, db, config: { improvement }, clock: () => time.now });
  onTestFinished(() => whetstone.close());
  async function traffic(count: number, from = 0, silent = false) {
    for (const { text, expected } of labelledRows(count, from)) {
      const reply = await whetstone.execute("colour", { text }, { user: `user-of-${text}` });
      if (silent) continue;
      const wrong = { type: "USER_NEGATIVE", correction: expected } as const;
      await whetstone.feedback(reply.id, reply.text === expected ? { type: "USER_POSITIVE" } : wrong);
    }
  }
  const { tick } = whetstone.startWorker({ manual: true });
  /** Up to a proposal that self-improvement makes of 120 users' feedback. */
  async function improveItself() {
    await whetstone.commit("colour", simulatedPrompt);
    await traffic(120);
    await tick();
    return (await whetstone.improvements.decisions()).items[0];
  }
  async function busy({ silent = false } = {}) {
    const { id } = await whetstone.rollouts.approve((await improveItself())?.rollout ?? "");
    await traffic(20, 120, silent);
    await whetstone.flush();
    time.now += hour / 2;
    await whetstone.rollouts.check(id);
    return { id, queued: await whetstone.runs.start({ kind: "evaluate", prompt: "colour", data: "feedback" }) };
  }
  return { whetstone, time, traffic, tick, improveItself, busy };
}

test.each([
  [1, "promoted"],
  [6, "rolled-back"],
])("by default, a proven version at %i times what its proof measured is %s", async (surcharge, state) => {
  const { whetstone, time, traffic } = await open();
  await whetstone.commit("colour", simulatedPrompt);
  const run = await whetstone.improve("colour", { data: labelledRows(120), optimizer: "few-shot" });
  const { id, events } = await whetstone.startRollout("colour", run.version);
  time.surcharge = surcharge;
  await traffic(250, 1000);
  time.now += 2 * hour;
  expect(await whetstone.rollouts.check(id)).toMatchObject({ state, run: run.run, settings: { maxCostRatio: 10 } });
  expect(events[0]?.message).toContain("5 times the baseline's cost");
});

test("a ratio that was set holds, and self-improvement starts no rollout that would breach it", async () => {
  const { whetstone, improveItself } = await open();
  await whetstone.configure({ rollout: { maxCostRatio: 3 } });
  expect(await improveItself()).toMatchObject({ action: "discarded", reason: expect.stringContaining("maxCostRatio") });
  const { settings, events } = await whetstone.startRollout("colour", 2);
  expect([settings.maxCostRatio, events[0]?.message]).toEqual([3, expect.stringContaining("past")]);
});

test("a deleted prompt's rollout, runs and decisions do not pass to the next of its name", async () => {
  const { whetstone, tick, busy } = await open();
  await busy();
  await whetstone.prompts.delete("colour", { force: true });
  await whetstone.commit("colour", simulatedPrompt);
  await whetstone.promote("colour");
  expect((await whetstone.served("colour")).rollout).toBeUndefined();
  await whetstone.prompts.delete("colour", { force: true });
  await tick();
  const lists = [whetstone.rollouts.list(), whetstone.runs.list(), whetstone.improvements.decisions()];
  expect(await Promise.all(lists)).toEqual([{ items: [] }, { items: [] }, { items: [] }]);
  const file = join(tempFolder(), "export.jsonl");
  await whetstone.exportTo(file);
  expect(readFileSync(file, "utf8").match(/"kind":"(run|rollout|live|open|ended)[\w-]*"/g)).toBeNull();
});

test("erased users are in neither the file nor an export, with runs, a rollout and reviews in play", async () => {
  const folder = tempFolder();
  const { whetstone, busy } = await open(join(folder, "store.db"));
  await busy();
  for (const { target } of (await whetstone.reviews.queue()).items) {
    await whetstone.reviews.add({ target, verdict: "correct", correction: "red" });
  }
  const traces = () =>
    readdirSync(folder).flatMap((file) => readFileSync(join(folder, file), "latin1").match(/<\d+>/g) ?? []);
  expect(new Set(traces()).size).toBe(140);
  // Some of these are among the candidate's examples, and the last are in the rollout.
  const { prompt } = (await whetstone.served("colour")).rollout?.candidate ?? {};
  const erased = [...new Set([...(JSON.stringify(prompt).match(/<\d+>/g) ?? []), "<1>", "<2>", "<130>", "<131>"])];
  for (const mark of erased) await whetstone.records.erase(`user-of-message ${mark}`);
  await whetstone.exportTo(join(folder, "export.jsonl"));
  expect(erased.length).toBeGreaterThan(4);
  expect(traces().filter((mark) => erased.includes(mark))).toEqual([]);
  expect(new Set(traces()).size).toBe(140 - erased.length);
}, 60_000);

test.each(locations.slice(-1))(
  "a running rollout and a queued run go on after an import into %s",
  async (_, locate) => {
    const [before, after] = [await open(), await open(await locate())];
    // Arms are drawn anew for each rollout, and with a lucky draw 20 ratings would prove the candidate.
    const { id, queued } = await before.busy({ silent: true });
    const file = join(tempFolder(), "export.jsonl");
    await before.whetstone.exportTo(file);
    await after.whetstone.importFrom(file);
    after.time.now = before.time.now + hour;
    await after.tick();
    expect(await after.whetstone.runs.get(queued.id)).toMatchObject({ state: "done" });
    expect(await after.whetstone.rollouts.get(id)).toMatchObject({ state: "running", users: 20, dropped: 0 });
  },
  60_000,
);

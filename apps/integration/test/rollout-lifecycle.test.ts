import { expect, test, vi } from "vitest";
import { better, hour } from "../../../tooling/testing/rollout-traffic.js";
import { shop } from "./shop.js";

const code = (code: string) => ({ code });

test("options come before the configuration, and bad ones start nothing", async () => {
  const { whetstone } = await shop({ config: { rollout: { share: 0.2, maxDays: 3 } } });
  for (const options of [{ share: 1 }, { shar: 0.1 }, { maxDays: 0.01 }, { test: "z-test", maxUsers: 5 }] as const) {
    await expect(whetstone.startRollout("p", 2, options as object)).rejects.toMatchObject(code("INVALID_ARGUMENT"));
  }
  await expect(whetstone.startRollout("p", 1)).rejects.toThrow("against itself");
  await expect(whetstone.startRollout("p", 9)).rejects.toMatchObject(code("NOT_FOUND"));
  expect(await whetstone.rollouts.list()).toEqual({ items: [] });
  const { settings } = await whetstone.startRollout("p", 2, { maxDays: 5, share: undefined });
  expect(settings).toMatchObject({ share: 0.2, maxDays: 5 });
});

test("a label that never existed starts at the head of main, and a removed one is refused", async () => {
  const { whetstone, old } = await shop();
  const { id } = await whetstone.startRollout("p", 2, { label: "beta" });
  expect(await whetstone.prompts.labels("p")).toMatchObject({ beta: old.id });
  await whetstone.prompts.removeLabel("p", "beta");
  expect(await whetstone.rollouts.check()).toMatchObject([{ id, state: "stopped" }]);
  await expect(whetstone.startRollout("p", 2, { label: "beta" })).rejects.toMatchObject(code("NOT_FOUND"));
});

test("of several starts at once, one runs", async () => {
  const { whetstone } = await shop();
  const starts = await Promise.allSettled([1, 2, 3].map(() => whetstone.startRollout("p", 2)));
  expect(starts.flatMap((start) => (start.status === "rejected" ? start.reason.code : []))).toEqual([
    "CONFLICT",
    "CONFLICT",
  ]);
  expect((await whetstone.rollouts.list()).items).toHaveLength(1);
});

test("a proposal serves nothing until it is approved, and holds only for its baseline", async () => {
  const { whetstone, db, clock } = await shop();
  const { rollouts } = whetstone;
  const propose = () => {
    clock.now++;
    return rollouts.propose("p", 2, { reason: "It won.", run: "r1" });
  };
  const [rejected, approved, stale] = [await propose(), await propose(), await propose()];
  expect(await db.documents.get("live-rollout", "p")).toBeUndefined();
  expect((await rollouts.stop(rejected.id, { reason: "No." })).events.at(-1)?.message).toBe(
    "The proposal was rejected. No.",
  );
  await expect(rollouts.approve(rejected.id)).rejects.toMatchObject(code("CONFLICT"));
  expect(await rollouts.approve(approved.id)).toMatchObject({ state: "running", reason: "It won.", run: "r1" });
  await rollouts.stop(approved.id);
  await whetstone.commit("p", "Third: {{text}}");
  // The registry alone knows nothing of rollouts, so this leaves the proposal open.
  await whetstone.prompts.setLabel("p", "production", (await whetstone.prompts.get("p")).id);
  await expect(rollouts.approve(stale.id)).rejects.toThrow("is now version 3");

  const page = await rollouts.list({ name: "p", state: "stopped", limit: 1 });
  expect(page.items).toMatchObject([{ id: approved.id }]);
  expect(await rollouts.list({ state: "stopped", cursor: page.next })).toEqual({
    items: [await rollouts.get(rejected.id)],
  });
  await expect(rollouts.list({ cursor: "x" })).rejects.toMatchObject(code("INVALID_ARGUMENT"));
});

async function won() {
  const world = await shop();
  const started = await world.whetstone.startRollout("p", 2);
  await world.send(started, 100, better);
  world.clock.now += 2 * hour;
  const check = () => world.whetstone.rollouts.check(started.id);
  return { ...world, started, check, moves: () => world.whetstone.prompts.history("p", "production") };
}

test("checks at once move the label once", async () => {
  const { check, moves } = await won();
  for (const { events } of await Promise.all([check(), check(), check()])) {
    expect(events.map(({ type }) => type)).toEqual(["started", "promoted"]);
  }
  expect(await moves()).toHaveLength(2);
});

test("a label that went away and came back is left alone", async () => {
  const { whetstone, check, production } = await won();
  await whetstone.promote("p@2");
  await whetstone.rollback("p");
  expect(await check()).toMatchObject({ state: "stopped" });
  expect(await production()).toBe(1);
});

test.each([
  ["is finished by the next check", false, "promoted", 2],
  ["does not overwrite a later move", true, "stopped", 3],
])("a crash before the label moves %s", async (_, moved, state, number) => {
  const { whetstone, db, check, production } = await won();
  vi.spyOn(db.prompts, "move").mockRejectedValueOnce(new Error("crash"));
  await expect(check()).rejects.toThrow("crash");
  if (moved) await whetstone.commit("p", "Third: {{text}}").then(() => whetstone.promote("p"));
  expect(await check()).toMatchObject({ state });
  expect(await production()).toBe(number);
});

test("a crash after the label moved does not undo a rollback that followed", async () => {
  const { whetstone, db, started, check, production } = await won();
  const move = db.prompts.move;
  vi.spyOn(db.prompts, "move").mockImplementationOnce((made) =>
    move(made).then(() => Promise.reject(new Error("crash"))),
  );
  await expect(check()).rejects.toThrow("crash");
  await whetstone.rollback("p");
  await expect(whetstone.rollouts.stop(started.id)).rejects.toThrow("already ended as promoted");
  expect(await production()).toBe(1);
});

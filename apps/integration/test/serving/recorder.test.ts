import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gapKind } from "@x/rollouts";
import { expect, onTestFinished, test, vi } from "vitest";
import { createWhetstone } from "../../src/index.js";
import { attack, echo, live, setUp } from "./setup.js";

test("records wait for their batch, and are then stored unasked", async () => {
  const { whetstone, store } = await setUp({ config: { recording: { flushSeconds: 0.01 } } });
  await whetstone.execute("p", { text: "a" });
  expect(await store.feedback.executions({ limit: 9 })).toEqual([]);
  await expect.poll(() => store.feedback.executions({ limit: 9 })).toHaveLength(1);
});

test("a write whose answer was lost is tried again, and doubles nothing", async () => {
  const { whetstone, state, mend, stored } = await setUp();
  await whetstone.execute("p", { text: attack });
  state.outage = "lose";
  await expect(whetstone.flush()).rejects.toMatchObject({ code: "STORE_FAILED" });
  mend();
  await expect.poll(async () => (await whetstone.health()).recorder).toMatchObject({ ok: true, queued: 0, written: 1 });
  expect(await stored()).toMatchObject({ executions: [{}], feedback: [{}] });
});

test("a record that is refused goes alone, and one that is too large goes without its texts", async () => {
  const redact = (text: string) => (text === "bad" ? Promise.reject(new Error("no")) : text);
  const { whetstone, stored, warnings } = await setUp({
    redact,
    config: { screening: { input: "off", output: "off" } },
  });
  const texts = ["a", "bad", "b", "x".repeat(3 * 2 ** 20), "c"];
  for (const [at, text] of texts.entries()) await whetstone.execute("p", { text }, { id: `${at}` });
  const { executions } = await stored();
  expect(executions.map(({ input, metadata }) => input?.text ?? Object.keys(metadata ?? {})[0])).toEqual([
    "a",
    "b",
    "omitted",
    "c",
  ]);
  expect((await whetstone.health()).recorder).toMatchObject({
    ok: false,
    written: 4,
    dropped: { refused: 1, full: 0 },
  });
  expect(warnings.mock.calls[0]?.[0]).toContain("redaction hook");
});

test.each([{ maxRecords: 3 }, { maxBytes: 1700 }])(
  "past %j records are dropped, and their rollout is told",
  async (recording) => {
    const { whetstone, store, state, mend, first, stored } = await setUp({ config: { recording } });
    await whetstone.promote("p@1");
    await store.documents.write([live(first.id, (await whetstone.commit("p", "Two: {{text}}")).id)]);
    await whetstone.served("p");
    state.outage = "lose";
    for (const user of ["a", "b", "c", "d", "e", undefined]) await whetstone.execute("p", { text: "a" }, { user });
    await expect(whetstone.flush()).rejects.toThrow();
    await whetstone.execute("p", { text: "a" }, { user: "f" });
    expect((await whetstone.health()).recorder).toMatchObject({ queued: 3, dropped: { full: 4 } });
    mend();
    expect((await stored()).executions).toHaveLength(3);
    const gaps = await store.documents.list<{ dropped: number }>({ kind: gapKind, group: "r1", limit: 9 });
    expect(gaps.reduce((sum, { body }) => sum + body.dropped, 0)).toBe(3);
  },
);

test("a loop on an instant model loses nothing to a store that needs the event loop", async () => {
  const { whetstone, store, stored } = await setUp({ config: { recording: { maxRecords: 50 } } });
  const slow = async (batch: object) => new Promise((go) => setTimeout(go, 1)).then(() => store.feedback.add(batch));
  const looping = await createWhetstone({
    db: { ...store, feedback: { ...store.feedback, add: slow } },
    model: { id: "scripted:instant", generate: async () => ({ text: "ok" }) },
    config: await whetstone.config(),
  });
  for (let n = 0; n < 600; n++) await looping.execute("p", { text: `${n}` });
  await looping.close();
  expect((await stored()).executions).toHaveLength(600);
});

test("a store that hangs holds up one request, and not each", async () => {
  const { whetstone, state } = await setUp({ config: { recording: { maxRecords: 4 } } });
  await whetstone.served("p");
  state.outage = "hang";
  const timers = vi.spyOn(globalThis, "setTimeout");
  for (let n = 0; n < 10; n++) await whetstone.execute("p", { text: "a" });
  expect(timers.mock.calls.filter(([, ms]) => ms === 250)).toHaveLength(1);
  timers.mockRestore();
});

test("an erased user's queued record does not come back", async () => {
  const { whetstone, stored } = await setUp();
  await whetstone.execute("p", { text: attack }, { user: "ann" });
  expect(await whetstone.records.erase("ann")).toMatchObject({ executions: 1, feedback: 1 });
  expect(await stored()).toEqual({ executions: [], feedback: [] });
});

test("feedback from another process may come before the record", async () => {
  const { whetstone, other } = await setUp();
  const { id } = await whetstone.execute("p", { text: "a" });
  await other.feedback(id, { type: "USER_POSITIVE" });
  await whetstone.flush();
  expect((await other.records.list({ name: "p" })).items).toMatchObject([{ executionId: id }]);
});

test("closing twice at once loses nothing", async () => {
  const whetstone = await createWhetstone({ db: ":memory:", model: echo() });
  await whetstone.execute({ name: "p", template: "Hello" });
  await Promise.all([whetstone.close(), whetstone.close()]);
  expect((await whetstone.health()).recorder).toMatchObject({ written: 1, dropped: { closed: 0 } });
});

test("close says what it could not store", async () => {
  const { whetstone, state } = await setUp();
  await whetstone.execute("p", { text: "a" });
  state.outage = "fail";
  await expect(whetstone.close()).rejects.toThrow("1 queued executions could not be stored");
  expect((await whetstone.health()).recorder.dropped.closed).toBe(1);
});

test("a process that never closes ends by itself, with its records stored or a warning", {
  timeout: 60_000,
}, async () => {
  const folder = await mkdtemp(join(tmpdir(), "whetstone-exit-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));
  const db = join(folder, "store.db");
  const { stderr } = await promisify(execFile)(process.execPath, ["--import", "tsx", path("never-closes.ts"), db], {
    env: { ...process.env, TSX_TSCONFIG_PATH: path("../../../../tooling/tsconfig.json") },
  });
  expect(stderr.match(/1 executions were not stored before the exit/g)).toHaveLength(1);
  const whetstone = await createWhetstone({ db });
  expect((await whetstone.records.executions().finally(whetstone.close)).items).toHaveLength(1);
});

import { definePrompt, getsCandidate } from "@x/core";
import { holdExamples } from "@x/feedback";
import { expect, test } from "vitest";
import { openContext } from "../../src/context.js";
import { echo, live, settle, setUp } from "./setup.js";

test("a plain name serves main until it has a production label, and never again after", async () => {
  const { whetstone } = await setUp();
  const number = async (ref: string) => (await whetstone.served(ref)).version.number;
  expect(await number("p")).toBe(1);
  await expect(number("p@production")).rejects.toMatchObject({ code: "NOT_FOUND" });
  await whetstone.commit("p", "Two");
  expect(await number("p")).toBe(2);
  await whetstone.promote("p@1");
  expect([await number("p"), await number("p@production"), await number("p@main")]).toEqual([1, 1, 2]);
  await whetstone.prompts.removeLabel("p", "production");
  await whetstone.prompts.createBranch("p", "production");
  for (const ref of ["p", "p@production"]) await expect(number(ref)).rejects.toMatchObject({ code: "NOT_FOUND" });
  await whetstone.prompts.delete("p");
  await expect(number("p@main")).rejects.toThrow("was deleted");
});

test("another process's change shows after a refresh that no request waits for", async () => {
  const { whetstone, other, state } = await setUp();
  const before = await whetstone.served("p");
  state.now += 5000;
  await whetstone.served("p");
  await settle();
  await other.commit("p", "Two");
  state.calls = 0;
  expect(await whetstone.served("p")).toBe(before);
  expect(state.calls).toBe(0);
  state.now += 5000;
  expect(await whetstone.served("p")).toBe(before);
  await settle();
  expect((await whetstone.served("p")).version.number).toBe(2);
});

test("the first request after a long pause gets today's version, as does each with no refresh time", async () => {
  const { whetstone, other, state } = await setUp();
  await whetstone.served("p");
  await other.commit("p", "Two");
  state.now += 3_600_000;
  expect((await whetstone.served("p")).version.number).toBe(2);
  await whetstone.configure({ serving: { refreshSeconds: 0 } });
  await other.commit("p", "Three");
  expect((await whetstone.served("p")).version.number).toBe(3);
});

test.each(["fail", "hang"] as const)("while the store's calls %s, the last known prompt is served", async (outage) => {
  const { whetstone, other, state, mend } = await setUp();
  await whetstone.served("p");
  await other.commit("p", "Two: {{text}}");
  Object.assign(state, { outage, now: state.now + 3_600_000 });
  for (const text of ["a", "b"]) expect((await whetstone.execute("p", { text })).text).toBe(`One: ${text}`);
  const report = await whetstone.health();
  expect(report).toMatchObject({ status: "degraded", store: { ok: false }, cache: { ok: false, stale: 1 } });
  expect(JSON.stringify(report)).not.toContain("hunter2");
  mend();
  state.now += 5000;
  await whetstone.served("p");
  await settle();
  expect((await whetstone.execute("p", { text: "c" })).text).toBe("Two: c");
  expect((await whetstone.health()).status).toBe("ok");
});

test("the cache keeps the references that were used last", async () => {
  const { whetstone, state } = await setUp({ config: { serving: { maxPrompts: 2 } } });
  for (const ref of ["p", "p@1", "p", "p@main"]) {
    state.now++;
    await whetstone.served(ref);
  }
  state.calls = 0;
  await whetstone.served("p");
  expect([state.calls, (await whetstone.health()).cache.prompts]).toEqual([0, 2]);
});

test("a rollout splits the users of its label and baseline, from the moment that it is written", async () => {
  const { whetstone, store, first, stored } = await setUp();
  await whetstone.promote("p@1");
  await whetstone.promote("p@1", { label: "staging" });
  const second = await whetstone.commit("p", "Two: {{text}}");
  const context = await openContext({ db: store, model: echo() });
  const { served, execute, flush } = context.serving;
  expect((await served("p")).rollout).toBeUndefined();
  await context.store.documents.write([live(first.id, second.id)]);

  const users = Array.from({ length: 20 }, (_, n) => `user ${n}`);
  for (const user of users) await execute("p", { text: "a" }, { user });
  expect(await execute("p", { text: "a" })).toMatchObject({ version: first.id, rollout: undefined });
  await flush();
  const records = (await stored()).executions.filter(({ rollout }) => rollout === "r1");
  const arms = users.map((user) => [user, getsCandidate({ id: "r1", share: 0.5 }, user) ? second.id : first.id]);
  expect(Object.fromEntries(records.map(({ user, version }) => [user, version]))).toEqual(Object.fromEntries(arms));
  expect(new Set(records.map(({ version }) => version)).size).toBe(2);

  expect((await served("p@production")).rollout?.candidate.number).toBe(2);
  for (const ref of ["p@staging", "p@1"]) expect((await served(ref)).rollout).toBeUndefined();
  await context.registry.setLabel("p", "production", second.id);
  expect((await served("p")).rollout).toBeUndefined();
});

test("an erased example is gone at once, even if the store fails right after", async () => {
  const { whetstone, store, state, mend } = await setUp();
  const given = await whetstone.feedback({ prompt: "p" }, { type: "USER_NEGATIVE", user: "ann" });
  const prompt = definePrompt({ template: "{{text}}", examples: [{ input: { text: "Ann's words" }, output: "x" }] });
  await whetstone.commit("p", await holdExamples(store.feedback, prompt, () => given));
  expect(JSON.stringify(await whetstone.served("p"))).toContain("Ann's words");
  await whetstone.records.erase("ann");
  state.outage = "fail";
  await expect(whetstone.served("p")).rejects.toMatchObject({ code: "STORE_FAILED" });
  mend();
  expect(JSON.stringify(await whetstone.served("p"))).not.toContain("Ann's words");
});

test("a read that a commit overtakes is not kept", async () => {
  const { whetstone } = await setUp();
  for (let number = 2; number < 40; number++) {
    const committing = whetstone.commit("p", `Text ${number}`);
    for (let tick = 0; tick < number * 15; tick++) await undefined;
    await Promise.all([whetstone.served("p"), committing]);
    expect((await whetstone.served("p")).version.number).toBe(number);
  }
});

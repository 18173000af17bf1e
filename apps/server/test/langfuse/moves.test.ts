import { getsCandidate } from "@x/core";
import { openStore } from "@x/store";
import { expect, onTestFinished, test } from "vitest";
import { labelledRows, simulatedModel } from "../../../../tooling/testing/simulated.js";
import { setUp, start } from "./setup.js";

const production = { labels: ["production"] };
const text = "Sort this: {{text}}";
const chat = [{ role: "user", content: text }];
const model = () => simulatedModel("needs-examples", (_row, { messages }) => messages.length > 3);
const improving = { data: labelledRows(200), budget: { calls: 300 }, promote: true };

test("the default search finds a version that the SDKs can render", async () => {
  const { create, get, whetstone } = await setUp({ model: model() });
  await create("p", chat, production);
  expect((await whetstone.improve("p", improving)).promoted).toBe(true);
  expect(await get("p")).toMatchObject({ version: 2, type: "chat" });
});

test.each([
  ["cannot render", chat, "knn-few-shot"],
  ["a list of messages", text, "few-shot"],
])("improve promotes no version that would break an application: %s", async (warning, prompt, optimizer) => {
  const { create, get, whetstone } = await setUp({ model: model() });
  await create("p", prompt, production);
  const run = await whetstone.improve("p", { ...improving, optimizer });
  expect(run).toMatchObject({ verdict: "better", promoted: false });
  expect(run.warnings.join()).toContain(warning);
  expect((await get("p")).version).toBe(1);
});

test("a rollout leaves such a winner for a person to promote", async () => {
  // The time seeds the assignment of users, so with the real one the split would differ from run to run.
  let now = start;
  const { create, get, whetstone } = await setUp({ clock: () => now });
  await create("p", text, production);
  await whetstone.commit("p", { system: "Be brief.", template: text });
  const { id, settings, baseline, candidate } = await whetstone.startRollout("p", 2);
  const executions = Array.from({ length: 300 }, (_, n) => {
    const { version } = getsCandidate({ id, share: settings.share }, `${n}`) ? candidate : baseline;
    return { id: `${n}`, name: "p", user: `${n}`, rollout: id, version, at: now++ };
  });
  const feedback = executions.map(({ id, version, at }) => ({
    executionId: id,
    type: version === candidate.version ? "USER_POSITIVE" : "USER_NEGATIVE",
    at,
  }));
  await whetstone.records.addBatch({ executions, feedback });
  now += 7_200_000;
  const { state, events } = await whetstone.rollouts.check(id);
  expect([state, events.at(-1).message]).toEqual(["stopped", expect.stringContaining("until you do it yourself")]);
  expect((await get("p")).version).toBe(1);
});

test("every other way to such a version warns, and only for a prompt that came by these routes", async () => {
  const { create, whetstone, server } = await setUp();
  await create("p", text, production);
  await whetstone.commit("own", text);
  await whetstone.promote("own");
  const examples = { pool: [{ input: { text: "a" }, output: "b" }], nearest: { retriever: "lexical", count: 1 } };
  for (const name of ["p", "own"]) {
    await whetstone.commit(name, { template: text, examples });
    const init = { method: "PUT", headers: { "content-type": "application/json" }, body: '{"version": 2}' };
    const said = [
      (await whetstone.rollouts.propose(name, 2)).events[0].message,
      (await whetstone.startRollout(name, 2)).events[0].message,
      await whetstone.promote(`${name}@2`),
      await whetstone.promote(`${name}@1`).then(() => whetstone.rollback(name)),
      await (await fetch(`${server.url}/v1/prompts/${name}/labels/staging`, init)).json(),
    ];
    for (const each of said) {
      expect(/cannot render version 2/.test(typeof each === "string" ? each : each.warning), JSON.stringify(each)).toBe(
        name === "p",
      );
    }
  }
  expect((await whetstone.promote("p@1")).warning).toBeUndefined();
});

test("a version whose config could not be stored does not become the latest", async () => {
  const db = await openStore(":memory:");
  onTestFinished(() => db.close());
  let failing = false;
  const write = (changes) => (failing ? Promise.reject(new Error("The disk is full.")) : db.documents.write(changes));
  const { create, get } = await setUp({ db: { ...db, documents: { ...db.documents, write } } });
  await create("p", "One", { config: { n: 1 } });
  failing = true;
  expect((await create("p", "Two", { config: { n: 2 } })).error).toBe("Internal Server Error");
  expect(await get("p?label=latest")).toMatchObject({ prompt: "One", config: { n: 1 } });
  failing = false;
  await create("p", "Two", { config: { n: 2 } });
  expect(await get("p?label=latest")).toMatchObject({ prompt: "Two", config: { n: 2 } });
});

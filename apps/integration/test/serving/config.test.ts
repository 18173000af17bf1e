import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { createWhetstone } from "../../src/index.js";
import { attack, settle, setUp } from "./setup.js";

test("a field comes from the store, else the option, else its default", async () => {
  const { whetstone } = await setUp({ config: { screening: { input: "redact", trusted: ["a"] } } });
  const { screening } = await whetstone.configure({ screening: { input: "block", trusted: ["b"] } });
  expect(screening).toEqual({ input: "block", output: "record", threshold: 0.5, trusted: ["b"], patterns: [] });
  screening.trusted.push("text");
  await expect(whetstone.execute("p", { text: attack })).rejects.toMatchObject({ code: "INJECTION_BLOCKED" });
  expect((await whetstone.configure({ screening: { input: null } })).screening).toMatchObject({
    input: "redact",
    trusted: ["b"],
  });
});

test("changes made at once all land, and another process sees them at its next refresh", async () => {
  const { whetstone, other, state } = await setUp();
  await whetstone.execute("p", { text: attack });
  await Promise.all([
    other.configure({ screening: { input: "block" } }),
    other.configure({ serving: { maxPrompts: 7 } }),
  ]);
  state.now += 5000;
  await whetstone.served("p");
  await settle();
  await expect(whetstone.execute("p", { text: attack })).rejects.toMatchObject({ code: "INJECTION_BLOCKED" });
  expect((await whetstone.config()).serving.maxPrompts).toBe(7);
});

test.each([
  ['{"screening": {"input": "drop"}}', 'field "screening.input"'],
  ['{"serving": {"refresh": 1}}', '"refresh"'],
  ['{"__proto__": {"serving": 1}}', "__proto__"],
  ["[]", "expected object"],
  ["null", "expected object"],
  [`${'{"a":'.repeat(20_000)}1${"}".repeat(20_000)}`, "nested"],
])("bad patch %# changes nothing", async (patch, message) => {
  const { whetstone } = await setUp();
  const before = await whetstone.config();
  await expect(whetstone.configure(JSON.parse(patch))).rejects.toThrow(message);
  expect(await whetstone.config()).toEqual(before);
});

test("the last good configuration outlasts a bad stored one and an outage", async () => {
  const { whetstone, store, state, mend } = await setUp();
  const good = await whetstone.configure({ serving: { maxPrompts: 7 } });
  await store.documents.write([{ kind: "config", id: "config", at: 1, body: { serving: { maxPrompts: "many" } } }]);
  expect(await whetstone.config()).toEqual(good);
  const config = { ok: false, problem: expect.stringContaining("serving.maxPrompts") };
  expect(await whetstone.health()).toMatchObject({ status: "degraded", store: { ok: true }, config });
  state.outage = "fail";
  expect(await whetstone.config()).toEqual(good);
  mend();
  await whetstone.configure({ serving: { maxPrompts: 8 } });
  expect((await whetstone.health()).status).toBe("ok");
});

test("health tells of a model that fails or has no key, and quotes nothing of it", async () => {
  const { whetstone } = await setUp({ model: scriptedModel(() => Promise.reject(new Error("key hunter2"))) });
  for (const text of "abc") await expect(whetstone.execute("p", { text })).rejects.toThrow();
  const report = await whetstone.health();
  expect(report.model).toEqual({ ok: false, id: "scripted:model", calls: 3, failures: 3 });
  expect(JSON.stringify(report)).not.toContain("hunter2");
  const keyless = await createWhetstone({ db: ":memory:", model: "openai:gpt-4o", env: {} });
  expect((await keyless.health().finally(keyless.close)).model).toMatchObject({ ok: false, code: "KEY_REFUSED" });
});

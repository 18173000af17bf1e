import { getsCandidate } from "@x/core";
import { expect, test } from "vitest";
import { failure, scripted } from "../test/scripted-server.js";

const never = () => new Promise(() => {});

test("callers share one request, and one who leaves does not end it", async () => {
  const { server, client } = scripted();
  server.serve("p", "Hi");
  const leaving = new AbortController();
  const left = client.resolve("p", { signal: leaving.signal, fallback: "Spare" });
  const others = Array.from({ length: 50 }, () => client.resolve("p"));
  leaving.abort();
  await expect(left).rejects.toMatchObject({ code: "CANCELLED" });
  expect(new Set((await Promise.all(others)).map(({ number }) => number))).toEqual(new Set([1]));
  expect(server.requests).toHaveLength(1);
});

test("a stale prompt is served while it is refreshed by its ETag", async () => {
  const { server, client } = scripted();
  server.serve("p", "Old");
  const first = await client.served("p");
  server.now += 5000;
  await client.served("p");
  await client.flush();
  expect(server.requests.map(({ headers }) => headers["if-none-match"])).toEqual([undefined, '"id-1"']);
  expect(await client.served("p")).toBe(first);
  server.serve("p", "New", { number: 2 });
  server.now += 5000;
  expect((await client.resolve("p")).number).toBe(1);
  await client.flush();
  expect((await client.resolve("p")).number).toBe(2);
});

test('version 3 and the label "3" are cached apart, and the least recent goes first', async () => {
  const { server, client } = scripted({ maxPrompts: 2 });
  server.serve("p", "a", { number: 3, query: "?version=3" });
  server.serve("p", "b", { number: 7, query: "?label=3" });
  server.serve("p", "c");
  const numbers = [];
  for (const choice of [{ version: 3 }, { label: "3" }, { version: 3 }, {}, { version: 3 }, { label: "3" }]) {
    numbers.push((await client.resolve("p", choice)).number);
  }
  expect(numbers).toEqual([3, 7, 3, 1, 3, 7]);
  expect(server.requests).toHaveLength(4);
});

test.each([
  ["is down", () => Promise.reject(new TypeError("fetch failed"))],
  ["fails", () => failure(503, "STORE_FAILED")],
  ["is behind a proxy that says 404", () => new Response("Not found", { status: 404 })],
  ["answers something else", () => Response.json({ ok: true })],
])("a cached prompt is served, and no fallback, while the server %s", async (_, intercept) => {
  const { server, client, errors } = scripted();
  server.serve("p", "Hi");
  await client.resolve("p");
  server.intercept = intercept;
  for (let round = 0; round < 6; round++) {
    server.now += 2500;
    expect(await client.resolve("p", { fallback: "Spare" })).toMatchObject({ number: 1, isFallback: false });
    await client.flush();
  }
  expect(errors).toHaveLength(3);
});

test("a 404 evicts, and the fallback is then marked, never waited for twice, and not recorded", async () => {
  const { server, client, errors } = scripted();
  server.serve("p", "Hi");
  await client.resolve("p");
  server.served.clear();
  server.now += 5000;
  await client.resolve("p");
  await client.flush();
  await expect(client.resolve("p")).rejects.toMatchObject({ code: "NOT_FOUND" });
  server.intercept = never;
  server.now += 5000;
  const spare = await client.resolve("p", { fallback: "Spare {{a}}" });
  expect([spare.isFallback, spare.version]).toEqual([true, undefined]);
  expect((await spare.render({ a: 1 })).messages).toEqual([{ role: "user", content: "Spare 1" }]);
  expect(errors.at(-1)?.message).toContain('The fallback for "p" is used.');
  client.feedback(client.record(spare), { type: "USER_POSITIVE" });
  expect(client.report()).toMatchObject({ queued: 0, dropped: { fallback: 2 } });
});

test("Retry-After keeps callers from asking", async () => {
  const { server, client } = scripted();
  server.intercept = () => failure(429, "RATE_LIMITED", undefined, { "retry-after": "30" });
  for (const step of [0, 29_000, 1000]) {
    server.now += step;
    await expect(client.resolve("p")).rejects.toMatchObject({ status: 429 });
  }
  expect(server.requests).toHaveLength(2);
});

test("users keep their side, both sides name the rollout, and nobody is on neither", async () => {
  const { server, client } = scripted();
  server.serve("p", "Old", { candidate: "New" });
  const users = Array.from({ length: 20 }, (_, at) => `u${at}`);
  const resolved = await Promise.all(users.map((user) => client.resolve("p", { user })));
  const sides = users.map((user) => [getsCandidate({ id: "r1", share: 0.5 }, user) ? 2 : 1, "r1"]);
  expect(resolved.map(({ number, rollout }) => [number, rollout])).toEqual(sides);
  expect(await client.resolve("p")).toMatchObject({ number: 1, rollout: undefined });
});

test("a prompt that cannot be rendered says why, and is recorded once", async () => {
  const { server, client } = scripted();
  server.serve("cot", { template: "Hi", strategy: { name: "cot" } });
  server.serve("variants", { template: "Hi", variants: { overrides: [{ name: "o", family: "gpt", user: "Yo" }] } });
  await expect((await client.resolve("variants")).render()).rejects.toThrow('Give resolve the "model"');
  const resolved = await client.resolve("cot");
  const error = await resolved.render().catch((thrown) => thrown);
  const id = client.record(resolved, { error });
  await client.flush();
  expect(server.stored.executions.size).toBe(2);
  expect(server.stored.executions.get(id).error).toContain('strategy "cot"');
});

test.each([
  ["p@staging", {}, "name"],
  ["..", {}, "name"],
  ["p", { label: "a", version: 1 }, "version"],
  ["p", { version: 1.5 }, "version"],
  ["p", { user: 42 }, "user"],
  ["p", { user: "" }, "user"],
])("%s with %o is refused, fallback or not", async (name, options, field) => {
  const resolving = scripted().client.resolve(name, { ...options, fallback: "Spare" });
  await expect(resolving).rejects.toMatchObject({ code: "INVALID_ARGUMENT", place: { field } });
});

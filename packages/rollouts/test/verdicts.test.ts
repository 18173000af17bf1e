import { expect, test } from "vitest";
import { type Behave, better, hour, same } from "../../../tooling/testing/rollout-traffic.js";
import { gapKind } from "../src/index.js";
import { shop } from "./shop.js";

test.each<[string, Behave]>([
  ["rated lower", (isCandidate) => ({ score: isCandidate ? 0.2 : 0.9 })],
  ["never answered", (isCandidate) => (isCandidate ? {} : { score: 1 })],
  ["rated lower by more users", (isCandidate, index) => (isCandidate ? { score: 0.7 } : index % 4 ? {} : { score: 1 })],
])("a version that is %s is rolled back", async (_, behave) => {
  const { host, send, checkAfter, production } = await shop();
  const started = await host.rollouts.start("p", 2);
  await send(started, 900, behave);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state: "rolled-back" });
  expect(await production()).toBe(1);
});

test.each<[string, Behave, object]>([
  ["errors", (isCandidate) => ({ success: !isCandidate }), { maxErrorIncrease: false }],
  ["latency", (isCandidate) => ({ latencyMs: isCandidate ? 900 : 100 }), { maxLatencyRatio: 10 }],
  ["cost", (isCandidate) => ({ cost: isCandidate ? 0.01 : 0 }), { maxCostRatio: false }],
])("the guardrail on %s acts within seconds, unless it is relaxed", async (name, behave, relaxed) => {
  const { host, send, checkAfter } = await shop();
  const strict = await host.rollouts.start("p", 2);
  await send(strict, 200, behave);
  const { state, users, events } = await checkAfter(15_000, strict);
  expect({ state, users }).toEqual({ state: "rolled-back", users: 0 });
  expect(events.at(-1)?.evidence.guardrail).toMatchObject({ name, state: "breached" });
  const lenient = await host.rollouts.start("p", 2, relaxed);
  await send(lenient, 200, behave);
  expect(await checkAfter(15_000, lenient)).toMatchObject({ state: "running" });
});

test("slowness after the first request is caught once the window is over", async () => {
  const { host, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  await send(started, 200, () => ({ latencyMs: 100 }));
  await send(started, 200, (isCandidate) => ({ latencyMs: isCandidate ? 2000 : 100 }));
  expect(await checkAfter(hour / 2, started)).toMatchObject({ state: "running" });
  expect((await checkAfter(hour, started)).events.at(-1)?.message).toContain("latency is 1050 ms against 100 ms");
});

test("a large gain does not slip past a guardrail that needs more users", async () => {
  const { host, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  await send(started, 60, (isCandidate) => ({ score: isCandidate ? 1 : 0, cost: isCandidate ? 0.003 : 0.001 }));
  const { state, interval, guardrails } = await checkAfter(2 * hour, started);
  expect(interval?.[0]).toBeGreaterThan(0);
  expect([state, guardrails.find(({ name }) => name === "cost")?.state]).toEqual(["running", "waiting"]);
});

test("an arm whose records come minutes later is no mismatch", async () => {
  const { host, next, records, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  const { executions } = records(started, 200, () => ({}));
  await host.records.addBatch({ executions: executions.filter(({ version }) => version !== next.id) });
  expect(await checkAfter(200_000, started)).toMatchObject({ state: "running", candidate: { users: 0 } });
  await host.records.addBatch({ executions });
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state: "running", users: 200 });
});

test("one user's flood of failures counts once", async () => {
  const { host, next, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  await send(started, 100, same);
  await send(started, 1200, () => ({ user: "flood", version: next.id, success: false }));
  expect(await checkAfter(2 * hour, started)).toMatchObject({
    state: "running",
    users: 101,
    candidate: { errors: 100 },
  });
});

test("dropped records that could change the verdict withhold it, but not the guardrails", async () => {
  const { host, db, send, checkAfter, production } = await shop();
  const ends = [];
  for (const behave of [better, (isCandidate: boolean) => ({ success: !isCandidate })]) {
    const started = await host.rollouts.start("p", 2);
    await db.documents.write([{ kind: gapKind, id: started.id, group: started.id, at: 1, body: { dropped: 60 } }]);
    await send(started, 100, behave);
    const { dropped, events } = await checkAfter(2 * hour, started);
    ends.push([dropped, ...events.map(({ type }) => type)].join());
  }
  expect(ends).toEqual(["60,started,records-dropped,inconclusive", "60,started,records-dropped,rolled-back"]);
  expect(await production()).toBe(1);
});

test("an arm whose records go missing is a mismatch", async () => {
  const { host, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  await send(started, 400, (isCandidate, index) => (isCandidate && index % 3 ? { user: undefined } : {}));
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state: "inconclusive", sampleRatio: { mismatch: true } });
});

test("it ends as inconclusive at the most users or days", async () => {
  const { host, send, checkAfter } = await shop();
  const few = await host.rollouts.start("p", 2, { maxUsers: 40 });
  await send(few, 60, same);
  expect(await checkAfter(2 * hour, few)).toMatchObject({ state: "inconclusive", users: 40 });
  const short = await host.rollouts.start("p", 2, { maxDays: 1 });
  expect(await checkAfter(23 * hour, short)).toMatchObject({ state: "running" });
  expect((await checkAfter(hour, short)).events.at(-1)?.message).toContain("the limit of 1 day");
});

test.each([
  [better, "promoted"],
  [same, "inconclusive"],
])("the z-test looks once, at its sample size", async (behave, state) => {
  const { host, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2, { test: "z-test", sampleSize: 200, alpha: 0.01 });
  await send(started, 199, behave);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state: "running", users: 199, interval: null });
  await send(started, 50, behave, 199);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state, users: 200, interval: expect.any(Array) });
});

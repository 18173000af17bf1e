import { createMetrics } from "@x/metrics";
import { expect, test } from "vitest";
import { hour, shop } from "./rollout-traffic.js";

test.each([
  [[], "running", ["started", "ratings-ignored"]],
  [["fan"], "promoted", ["started", "promoted"]],
])(
  "one user who praises others' answers from the candidate, with %j trusted, leaves it %s",
  async (trustedUsers, state, types) => {
    const { whetstone, records, checkAfter } = await shop({ config: { improvement: { trustedUsers } } });
    const started = await whetstone.startRollout("p", 2);
    for (const from of [0, 300]) {
      const { executions, feedback } = records(started, 300, (isCandidate) => (isCandidate ? { score: 1 } : {}), from);
      await whetstone.records.addBatch({ executions, feedback: feedback.map((each) => ({ ...each, user: "fan" })) });
      await checkAfter(2 * hour, started);
    }
    const rollout = await whetstone.rollouts.get(started.id);
    expect([rollout.state, rollout.events.map(({ type }) => type)]).toEqual([state, types]);
    if (state === "running") expect(rollout.candidate.rated).toBe(1);
  },
);

test.each([undefined, "everybody"])(
  "with the user %s on every request, it says once that it cannot learn",
  async (user) => {
    const alerts: string[] = [];
    const metrics = createMetrics({ alerts: { onAlert: ({ alert }) => alerts.push(alert) } });
    const { whetstone, clock, send } = await shop({ metrics });
    const warnings: string[] = [];
    const { tick } = whetstone.startWorker({ manual: true, onEvent: ({ message }) => warnings.push(message) });
    const started = await whetstone.startRollout("p", 2);
    await send(started, 50, () => ({ user }));
    for (const _ of [1, 2]) {
      clock.now += hour / 6;
      await tick();
    }
    expect([alerts, warnings]).toEqual([["rollout-warning"], [expect.stringContaining("cannot learn")]]);
  },
);

test("streams that readers stop, and notes of screening, do not count against a version", async () => {
  const { whetstone, records, checkAfter } = await shop();
  const started = await whetstone.startRollout("p", 2);
  const { executions, feedback } = records(started, 300, (isCandidate) =>
    isCandidate ? { stopped: true, score: 0.9 } : { score: 0.4 },
  );
  const notes = feedback.map(({ id, executionId, at = 0 }) => ({
    ...{ id: `${id}!`, executionId, at: at + 1 },
    ...({ type: "SECURITY_ISSUE", metadata: { automatic: true } } as const),
  }));
  await whetstone.records.addBatch({ executions, feedback: [...feedback, ...notes] });
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state: "promoted", candidate: { errors: 0 } });
});

test("metrics tell a rollout's versions apart", async () => {
  const metrics = createMetrics();
  const { whetstone, send, old, next } = await shop({ metrics });
  await send(await whetstone.startRollout("p", 2), 20, (isCandidate) => ({ success: !isCandidate, score: 1 }));
  const text = await metrics.registry.metrics();
  const count = (family: string, { id }, rest: string) =>
    Number(
      new RegExp(`rollout_${family}_total{prompt="p",version="${id.slice(0, 12)}",${rest}} (\\d+)`).exec(text)?.[1],
    );
  expect(count("executions", old, 'outcome="failure"')).toBe(0);
  expect(count("executions", old, 'outcome="success"') + count("executions", next, 'outcome="failure"')).toBe(20);
  expect(count("feedback", next, 'type="USER_POSITIVE"')).toBe(count("executions", next, 'outcome="failure"'));
});

test("a candidate whose answers users stop, and so never rate, is not promoted for drawing no complaints", async () => {
  const { whetstone, send, checkAfter } = await shop();
  const started = await whetstone.startRollout("p", 2);
  await send(started, 1000, (isCandidate, index) => (isCandidate && index % 10 ? { stopped: true } : { score: 0.2 }));
  const { state, interval, events } = await checkAfter(2 * hour, started);
  expect(interval?.[0]).toBeGreaterThan(0);
  expect([state, events.at(-1)?.type]).toEqual(["running", "often-stopped"]);
});

test("a rollout whose users give no feedback says that it cannot learn", async () => {
  const { whetstone, send, checkAfter } = await shop();
  const started = await whetstone.startRollout("p", 2);
  await send(started, 120, () => ({}));
  expect((await checkAfter(2 * hour, started)).events.at(-1)?.message).toContain("none of its 120 scored users");
});

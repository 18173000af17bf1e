import { expect, test } from "vitest";
import { hour } from "../../../tooling/testing/rollout-traffic.js";
import { shop } from "./shop.js";

test("streams that readers stop, and notes of screening, do not count against a version", async () => {
  const { host, records, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  const { executions, feedback } = records(started, 300, (isCandidate) =>
    isCandidate ? { stopped: true, score: 0.9 } : { score: 0.4 },
  );
  const notes = feedback.map(({ id, executionId, at = 0 }) => ({
    ...{ id: `${id}!`, executionId, at: at + 1 },
    ...({ type: "SECURITY_ISSUE", metadata: { automatic: true } } as const),
  }));
  await host.records.addBatch({ executions, feedback: [...feedback, ...notes] });
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state: "promoted", candidate: { errors: 0 } });
});

test("a candidate whose answers users stop, and so never rate, is not promoted for drawing no complaints", async () => {
  const { host, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  await send(started, 1000, (isCandidate, index) => (isCandidate && index % 10 ? { stopped: true } : { score: 0.2 }));
  const { state, interval, events } = await checkAfter(2 * hour, started);
  expect(interval?.[0]).toBeGreaterThan(0);
  expect([state, events.at(-1)?.type]).toEqual(["running", "often-stopped"]);
});

test("a rollout whose users give no feedback says that it cannot learn", async () => {
  const { host, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  await send(started, 120, () => ({}));
  expect((await checkAfter(2 * hour, started)).events.at(-1)?.message).toContain("none of its 120 scored users");
});

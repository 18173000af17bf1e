import { seededRandom, shuffled } from "@x/core";
import { expect, test, vi } from "vitest";
import { type Behave, better, hour, same } from "../../../tooling/testing/rollout-traffic.js";
import { shop } from "./shop.js";

const varied: Behave = (_, index) => ({ score: (index % 7) / 6, ...(index % 50 === 0 && { user: undefined }) });

test("late, shuffled and repeated batches under racing checks give what one check of all records gives", async () => {
  const results = [];
  for (const batches of [1, 6]) {
    const { host, clock, records, checkAfter } = await shop();
    const started = await host.rollouts.start("p", 2);
    const [first, again] = [records(started, 700, varied), records(started, 500, same)];
    const executions = shuffled([...first.executions, ...again.executions], seededRandom(1));
    await host.records.addBatch({ feedback: [...first.feedback, ...again.feedback] });
    for (let batch = 1; batch <= batches; batch++) {
      await host.records.addBatch({ executions: executions.slice(0, (batch * executions.length) / batches) });
      clock.now += 120_000 / batches;
      if (batches > 1) await Promise.all([checkAfter(0, started), checkAfter(0, started)]);
    }
    const [{ baseline, candidate, history, unassigned }] = await Promise.all([
      checkAfter(2 * hour, started),
      checkAfter(0, started),
    ]);
    results.push({ baseline, candidate, history, unassigned });
  }
  expect(results[0]).toEqual(results[1]);
  expect(results[0]?.unassigned).toBe(14);
  expect((results[0]?.baseline.executions ?? 0) + (results[0]?.candidate.executions ?? 0)).toBe(1186);
}, 30_000);

test("feedback and requests after a user's window change nothing", async () => {
  const { host, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  await send(started, 100, (...user) => ({ ...better(...user), feedbackAfter: hour }));
  const frozen = await checkAfter(2 * hour, started);
  expect(frozen).toMatchObject({ users: 100, lift: 0, candidate: { rated: 0, score: 0.5 } });
  await send(started, 100, better);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ baseline: frozen.baseline, candidate: frozen.candidate });
});

test("a check reads only what is new", async () => {
  const { host, db, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  await send(started, 300, same);
  await checkAfter(2 * hour, started);
  await send(started, 5, same, 300);
  const reads = [
    vi.spyOn(db.feedback, "executions"),
    vi.spyOn(db.feedback, "feedback"),
    vi.spyOn(db.documents, "list"),
  ];
  expect(await checkAfter(2 * hour, started)).toMatchObject({ users: 305 });
  const rows = reads.flatMap(({ mock }) => mock.settledResults.flatMap(({ value }) => value));
  expect(rows.length).toBeLessThan(50);
});

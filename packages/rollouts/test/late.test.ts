import { expect, test } from "vitest";
import { better, hour, same } from "../../../tooling/testing/rollout-traffic.js";
import { shop } from "./shop.js";

const minute = 60_000;

test.each([
  [1, "promoted"],
  [200, "inconclusive"],
])("with the feedback of %i users too late for their scores, a large gain ends as %s", async (late, state) => {
  const { host, records, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  const { feedback, executions } = records(started, late, same);
  await host.records.addBatch({ executions });
  await checkAfter(2 * hour, started);
  for (const _ of ["sent", "sent again"]) await host.records.addBatch({ feedback });
  await send(started, 300, better, late);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state, dropped: late });
});

test("a late execution counts, unless its user's score is frozen already", async () => {
  const { host, records, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  const [first, again, others] = [records(started, 5, same), records(started, 5, same), records(started, 20, same, 5)];
  await host.records.addBatch(first);
  await checkAfter(2 * hour, started);
  for (const batch of [first, again, again, others]) await host.records.addBatch(batch);
  expect(await checkAfter(minute, started)).toMatchObject({ users: 5, dropped: 10 });
  const { baseline, candidate } = await checkAfter(2 * hour, started);
  expect([baseline.rated + candidate.rated, baseline.executions + candidate.executions]).toEqual([25, 25]);
});

test("late records are not dropped if no check has passed them, they are known, or they would not count", async () => {
  const { host, clock, records, send, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  const first = records(started, 20, same);
  clock.now += 2 * hour;
  await host.records.addBatch(first);
  const afterTheirWindows = records(started, 20, same);
  await checkAfter(2 * hour, started);
  await host.records.addBatch(first);
  await host.records.addBatch(afterTheirWindows);
  await send(started, 300, better, 20);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state: "promoted", dropped: 0 });
});

test("late records that land in the middle of a check are read by the next", async () => {
  const { host, db, records, checkAfter } = await shop();
  const started = await host.rollouts.start("p", 2);
  const late = records(started, 20, same);
  const { write } = db.documents;
  db.documents.write = async (changes) => {
    db.documents.write = write;
    await host.records.addBatch(late);
    return write(changes);
  };
  await checkAfter(2 * hour, started);
  await checkAfter(minute, started);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ users: 20, dropped: 0 });
});

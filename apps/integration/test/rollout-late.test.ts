import { expect, test } from "vitest";
import { better, hour, same, shop } from "./rollout-traffic.js";

test.each(["executions", "feedback"] as const)("%s that miss their check withhold the verdict", async (late) => {
  const { whetstone, records, send, checkAfter } = await shop();
  const started = await whetstone.startRollout("p", 2);
  const { [late]: heldUp, ...prompt } = records(started, 20, same);
  await whetstone.records.addBatch(prompt);
  await checkAfter(2 * hour, started);
  for (const _ of ["sent", "sent again"]) await whetstone.records.addBatch({ [late]: heldUp });
  await send(started, 300, better, 20);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state: "inconclusive", dropped: 20 });
});

test("late records withhold nothing if no check has passed them, they are known, or they would not count", async () => {
  const { whetstone, clock, records, send, checkAfter } = await shop();
  const started = await whetstone.startRollout("p", 2);
  const first = records(started, 20, same);
  clock.now += 2 * hour;
  await whetstone.records.addBatch(first);
  const afterTheirWindows = records(started, 20, same);
  await checkAfter(2 * hour, started);
  await whetstone.records.addBatch(first);
  await whetstone.records.addBatch(afterTheirWindows);
  await send(started, 300, better, 20);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state: "promoted", dropped: 0 });
});

test("late records that land in the middle of a check are read by it", async () => {
  const { whetstone, db, records, checkAfter } = await shop();
  const started = await whetstone.startRollout("p", 2);
  const late = records(started, 20, same);
  const { write } = db.documents;
  db.documents.write = async (changes) => {
    db.documents.write = write;
    await whetstone.records.addBatch(late);
    return write(changes);
  };
  expect(await checkAfter(2 * hour, started)).toMatchObject({ users: 20, dropped: 0 });
});

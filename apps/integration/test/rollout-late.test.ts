import { expect, test } from "vitest";
import { createWhetstone } from "../src/index.js";
import { better, hour, same, shop } from "./rollout-traffic.js";

const minute = 60_000;

test.each([
  [1, "promoted"],
  [200, "inconclusive"],
])("with the feedback of %i users too late for their scores, a large gain ends as %s", async (late, state) => {
  const { whetstone, records, send, checkAfter } = await shop();
  const started = await whetstone.startRollout("p", 2);
  const { feedback, executions } = records(started, late, same);
  await whetstone.records.addBatch({ executions });
  await checkAfter(2 * hour, started);
  for (const _ of ["sent", "sent again"]) await whetstone.records.addBatch({ feedback });
  await send(started, 300, better, late);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ state, dropped: late });
});

test("a late execution counts, unless its user's score is frozen already", async () => {
  const { whetstone, records, checkAfter } = await shop();
  const started = await whetstone.startRollout("p", 2);
  const [first, again, others] = [records(started, 5, same), records(started, 5, same), records(started, 20, same, 5)];
  await whetstone.records.addBatch(first);
  await checkAfter(2 * hour, started);
  for (const batch of [first, again, again, others]) await whetstone.records.addBatch(batch);
  expect(await checkAfter(minute, started)).toMatchObject({ users: 5, dropped: 10 });
  const { baseline, candidate } = await checkAfter(2 * hour, started);
  expect([baseline.rated + candidate.rated, baseline.executions + candidate.executions]).toEqual([25, 25]);
});

test("late records are not dropped if no check has passed them, they are known, or they would not count", async () => {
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

test("late records that land in the middle of a check are read by the next", async () => {
  const { whetstone, db, records, checkAfter } = await shop();
  const started = await whetstone.startRollout("p", 2);
  const late = records(started, 20, same);
  const { write } = db.documents;
  db.documents.write = async (changes) => {
    db.documents.write = write;
    await whetstone.records.addBatch(late);
    return write(changes);
  };
  await checkAfter(2 * hour, started);
  await checkAfter(minute, started);
  expect(await checkAfter(2 * hour, started)).toMatchObject({ users: 20, dropped: 0 });
});

const skews = [-24 * hour, -6 * minute, 6 * minute, 62 * minute, 24 * hour];

/** An application whose clock is `skew` ahead of the one that checks. Each round is a minute and has ten new users. */
async function skewed(
  skew: number,
  behave: (isCandidate: boolean) => { error?: string; score?: number },
  rounds: number,
) {
  const { whetstone, db, clock, next, checkAfter } = await shop();
  const app = await createWhetstone({ db, clock: () => clock.now + skew, model: "openai:unused" });
  let rollout = await whetstone.startRollout("p", 2);
  for (let user = 0; user < 10 * rounds && rollout.state === "running"; user++) {
    const resolved = await app.resolve("p", { user: `user-${user}` });
    const { error, score } = behave(resolved.version === next.id);
    const id = await app.record(resolved, { output: "Hello", error });
    if (score !== undefined) await app.feedback(id, { type: "USER_POSITIVE", score });
    if (user % 10 < 9) continue;
    await app.flush();
    rollout = await checkAfter(minute, rollout);
  }
  await app.close();
  return { rollout, later: () => checkAfter(70 * minute, rollout), db };
}

test.each(skews)(
  "with an application's clock %i ms ahead, a failing candidate is rolled back in minutes",
  async (skew) => {
    const { rollout, db } = await skewed(skew, (isCandidate) => ({ error: isCandidate ? "Broken." : undefined }), 12);
    expect(rollout).toMatchObject({ state: "rolled-back", dropped: 0 });
    expect(await db.documents.list({ kind: "rollout-arrival", limit: 1 })).toEqual([]);
  },
);

test.each(skews)("with an application's clock %i ms ahead, a better candidate is promoted", async (skew) => {
  const { later } = await skewed(skew, (isCandidate) => ({ score: isCandidate ? 0.9 : 0.2 }), 12);
  expect(await later()).toMatchObject({ state: "promoted", dropped: 0 });
});

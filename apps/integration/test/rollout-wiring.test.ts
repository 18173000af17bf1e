import { createMetrics } from "@x/metrics";
import { expect, test, vi } from "vitest";
import { better, hour, same } from "../../../tooling/testing/rollout-traffic.js";
import { createWhetstone } from "../src/index.js";
import { shop } from "./shop.js";

const minute = 60_000;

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

test.each([0.5, 0.1, 0.8])("a better version is promoted with its evidence, at a share of %d", async (share) => {
  const metrics = createMetrics({ prefix: "" });
  const { whetstone, db, next, send, checkAfter, production } = await shop({ metrics });
  const started = await whetstone.startRollout("p", next.id, { share });
  await send(started, 300, better);
  expect(await checkAfter(hour / 2, started)).toMatchObject({ state: "running", users: 0, lift: null });
  const rollout = await checkAfter(hour, started);
  expect(rollout).toMatchObject({ state: "promoted", lift: expect.closeTo(0.7) });
  expect(rollout.interval?.[0]).toBeGreaterThanOrEqual(0);
  expect(rollout.history.at(-1)).toMatchObject({ users: rollout.users, interval: rollout.interval });
  expect(JSON.parse(JSON.stringify(rollout))).toStrictEqual(rollout);
  expect([await production(), (await whetstone.prompts.get("p")).number]).toEqual([2, 2]);
  const [move] = await whetstone.prompts.history("p", "production");
  expect(move?.reason).toMatch(/^Rollout \w+: Version 2 is better than version 1: \+70.0 points \(90% interval/);
  for (const kind of ["live-rollout", "rollout-user"]) expect(await db.documents.list({ kind, limit: 1 })).toEqual([]);
  const text = await metrics.registry.metrics();
  expect(text).toContain('abtest_starts_total{prompt="p"} 1');
  expect(text).toContain(`abtest_observations_total{prompt="p",arm="candidate"} ${rollout.candidate.scored}`);
  expect(text).toContain('abtest_completions_total{prompt="p",outcome="better"} 1');
});

test("an erased user is in no document, even if the erasure came in the middle of a check", async () => {
  const { whetstone, db, send, checkAfter } = await shop();
  const started = await whetstone.startRollout("p", 2);
  await send(started, 5, same);
  const write = db.documents.write;
  vi.spyOn(db.documents, "write").mockImplementationOnce(async (changes) => {
    await whetstone.records.erase("user-1");
    return write(changes);
  });
  await checkAfter(hour / 2, started);
  await whetstone.records.erase("user-2");
  const kept = await Promise.all(["rollout", "rollout-user"].map((kind) => db.documents.list({ kind, limit: 99 })));
  expect(
    JSON.stringify(kept)
      .match(/user-\d/g)
      ?.sort(),
  ).toEqual(["user-0", "user-3", "user-4"]);
  expect(await checkAfter(hour, started)).toMatchObject({ users: 3 });
});

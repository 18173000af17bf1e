import { expect, onTestFinished, test } from "vitest";
import { hasPostgres } from "../../../tooling/testing/postgres.js";
import { better, hour, same } from "../../../tooling/testing/rollout-traffic.js";
import { postgres } from "../../../tooling/testing/store-locations.js";
import { createWhetstone } from "../src/index.js";
import { shop } from "./shop.js";

test.skipIf(!hasPostgres)(
  "checks on several pools, across a crash, count each user once and promote once",
  async () => {
    const server = await postgres();
    const db = await server.newDatabase();
    const { whetstone, clock, send } = await shop({}, db);
    const others = await Promise.all([1, 2].map(() => createWhetstone({ db, clock: () => clock.now })));
    for (const other of others) onTestFinished(() => other.close());
    const started = await whetstone.startRollout("p", 2);
    const checks = () => [whetstone, ...others].map(({ rollouts }) => rollouts.check(started.id));

    await send(started, 600, same);
    clock.now += 2 * hour;
    await Promise.all([Promise.allSettled(checks()), server.restart({ hard: true })]);
    expect(await Promise.all(checks())).toMatchObject(Array(3).fill({ state: "running", users: 600 }));
    await send(started, 600, better, 600);
    clock.now += 2 * hour;
    expect(await Promise.all(checks())).toMatchObject(Array(3).fill({ state: "promoted" }));
    expect(await whetstone.prompts.history("p", "production")).toHaveLength(2);
  },
  60_000,
);

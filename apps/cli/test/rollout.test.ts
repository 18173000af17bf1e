import { join } from "node:path";
import { getsCandidate } from "@x/core";
import { createWhetstone } from "@x/integration";
import { expect, test } from "vitest";
import { project } from "./cli.js";

test("a proposal is approved and stopped, and status promotes a better version", async () => {
  const { folder, json, run } = await project({});
  const whetstone = await createWhetstone({ db: join(folder, ".whetstone/whetstone.db") });
  await whetstone.commit("p", "Old: {{text}}");
  await whetstone.promote("p");
  await whetstone.commit("p", "New: {{text}}");
  const { id } = await whetstone.rollouts.propose("p", 2);
  expect(await json("rollout", "approve", "p")).toMatchObject({ id, state: "running" });
  expect((await run("rollout", "stop", id, "--reason", "Not today.")).stdout).toContain("stopped. Not today.");
  expect(await run("rollout", "start", "p@2", "--share", "1")).toMatchObject({ code: 2 });

  const quick = ["--window-seconds", "0.001", "--grace-seconds", "0", "--max-cost-ratio", "off"];
  const rollout = await json("rollout", "start", "p@2", ...quick);
  expect(rollout.settings).toMatchObject({ graceSeconds: 0, maxCostRatio: false });
  for (let index = 0; index < 100; index++) {
    const [user, at] = [`u${index}`, rollout.startedAt];
    const isNew = getsCandidate({ id: rollout.id, share: 0.5 }, user);
    const execution = await whetstone.recordExecution(isNew ? "p@2" : "p@1", { user, at, rollout: rollout.id });
    await whetstone.feedback(execution.id, { type: isNew ? "USER_POSITIVE" : "USER_NEGATIVE", at });
  }
  await whetstone.close();
  expect((await run("rollout", "status", "p")).stdout).toMatch(/promoted[\s\S]*Version 2 is better than version 1/);
  expect(await json("rollout", "status")).toMatchObject({ rollouts: [{ state: "promoted" }, { state: "stopped" }] });
}, 60_000);

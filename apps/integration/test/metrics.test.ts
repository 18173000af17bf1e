import { createMetrics } from "@x/metrics";
import { openStore } from "@x/store";
import { expect, onTestFinished, test } from "vitest";
import { improvableModel, labelledRows, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { sealed } from "../../../tooling/testing/whole-store.js";
import { openContext } from "../src/context.js";
import { createWhetstone } from "../src/index.js";

async function samples(metrics: ReturnType<typeof createMetrics>) {
  const lines = (await metrics.registry.metrics()).split("\n").filter((line) => /^\w/.test(line));
  return Object.fromEntries(lines.map((line) => [line.replace(/ \S+$/, ""), Number(line.split(" ").at(-1))]));
}

test("commits, improve runs, model calls and rollbacks are counted, on a simulated model", async () => {
  const [metrics, model, db] = [createMetrics({ prefix: "" }), improvableModel(0), await openStore(":memory:")];
  onTestFinished(db.close);
  const whetstone = await createWhetstone({ model, db, metrics });
  for (const _ of ["new", "unchanged"]) await whetstone.commit("colour", simulatedPrompt);
  const run = await whetstone.improve("colour", { data: labelledRows(300), optimizer: "few-shot" });
  await expect(whetstone.improve("colour", { data: labelledRows(2) })).rejects.toThrow();
  for (const ref of ["colour@1", "colour@2"]) await whetstone.promote(ref);
  await whetstone.rollback("colour");
  expect(await samples(metrics)).toMatchObject({
    'version_commits_total{prompt="colour"}': 2,
    'version_rollbacks_total{prompt="colour"}': 1,
    'optimization_attempts_total{prompt="colour"}': 2,
    'optimization_successes_total{prompt="colour"}': run.verdict === "better" ? 1 : 0,
    'optimization_failures_total{prompt="colour",reason="error"}': 1,
    [`model_calls_total{model="${model.id}",outcome="success"}`]: run.calls,
  });
  expect((await whetstone.verify()).faults).toEqual([]);
  await whetstone.close();
  expect(await db.prompts.names()).toEqual(["colour"]);
});

test("records that are sent again count once, and feedback takes its execution's prompt", async () => {
  const metrics = createMetrics({ prefix: "" });
  const { store } = await openContext({ db: ":memory:", metrics });
  onTestFinished(store.close);
  const executions = [sealed({ id: "e", at: 0, name: "p", version: "v", success: false, latencyMs: 250 })];
  const feedback = ["e", "unknown"].map((id) => sealed({ id, at: 0, type: "TIMEOUT", severity: 1, executionId: id }));
  await Promise.all([store.feedback.add({ executions }), store.feedback.add({ executions })]);
  for (const _ of ["new", "again"]) await store.feedback.add({ executions, feedback });
  expect(await samples(metrics)).toMatchObject({
    'performance_executions_total{prompt="p",outcome="failure"}': 1,
    'performance_latency_seconds_sum{prompt="p"}': 0.25,
    'feedback_total{prompt="p",type="TIMEOUT"}': 1,
    'feedback_total{prompt="",type="TIMEOUT"}': 1,
  });
});

import { createMetrics } from "@x/metrics";
import { openStore } from "@x/store";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "./serve.js";

const execution = { name: "p", version: "v" };
const feedback = { type: "USER_NEGATIVE", executionId: "e" } as const;

test("records are stored once, reported on, counted in the metrics and erased", async () => {
  const { call } = await serve({ metrics: createMetrics() });
  const batch = {
    executions: [{ ...execution, id: "e", user: "u/1", latencyMs: 5, cost: 0.1 }],
    feedback: [{ ...feedback, id: "f", comment: "Wrong team" }],
  };
  expect((await call("POST /v1/records", batch)).body).toEqual({ executions: 1, feedback: 1 });
  expect((await call("POST /v1/records", batch)).body).toEqual({ executions: 0, feedback: 0 });
  const { id } = (await call("POST /v1/executions", execution)).body;
  expect((await call("GET /v1/executions?name=p")).body.items).toContainEqual(expect.objectContaining({ id }));
  expect((await call("GET /v1/feedback?executionId=e")).body.items).toMatchObject([{ execution: { user: "u/1" } }]);
  expect((await call("GET /v1/feedback/stats?name=p")).body.total).toBe(1);
  expect((await call("GET /v1/feedback/patterns?minCount=1")).body.patterns).toHaveLength(1);
  expect((await call("GET /v1/performance?name=p")).body.items).toMatchObject([{ success: { rate: 0.5 } }]);
  expect((await call("GET /metrics")).body).toMatch(/^whetstone_feedback\w*\{.*USER_NEGATIVE.*\} 1$/m);
  expect((await call("DELETE /v1/users/u%2F1")).body).toMatchObject({ executions: 1, feedback: 1 });
});

test("a bad record is named by its list and row, and nothing of its batch is stored", async () => {
  const { call } = await serve();
  const output = "a".repeat(4 * 2 ** 20);
  for (const [list, bad, field] of [
    ["executions", { ...execution, cost: -1 }, "executions.cost"],
    ["executions", { ...execution, output }, "executions"],
    ["feedback", { ...feedback, output }, "feedback"],
    ["feedback", { ...feedback, correction: " " }, "feedback.correction"],
    ["feedback", { type: "TIMEOUT" }, "feedback"],
    ["feedback", null, "feedback"],
  ] as const) {
    const batch: Record<string, unknown[]> = { executions: [execution], feedback: [feedback] };
    batch[list].push(bad);
    const { status, error } = await call("POST /v1/records", batch);
    expect([status, error.place]).toEqual([400, { row: 2, field }]);
  }
  expect((await call("POST /v1/feedback", { ...feedback, correction: "" })).error.place).toEqual({
    field: "correction",
  });
  expect((await call("POST /v1/records", { feedback: Array(1001).fill(feedback) })).status).toBe(413);
  expect([(await call("GET /v1/executions")).body.items, (await call("GET /v1/feedback")).body.items]).toEqual([
    [],
    [],
  ]);
});

test("writes that come together share a transaction, and keep their own counts and faults", async () => {
  const db = await openStore(":memory:");
  onTestFinished(() => db.close());
  const transactions: number[] = [];
  const add: typeof db.feedback.add = async (batch) => {
    if (batch.feedback?.some(({ id }) => id === "refused")) throw new Error("The store refuses this one.");
    transactions.push(batch.feedback?.length ?? 0);
    return db.feedback.add(batch);
  };
  const { whetstone } = await serve({}, { db: { ...db, feedback: { ...db.feedback, add } } });
  const send = (...ids: string[]) =>
    Promise.all(
      ids.map((id) =>
        whetstone.forServer.addRecords({ feedback: [{ ...feedback, id }] }).then(
          (added) => added.feedback,
          () => "failed",
        ),
      ),
    );
  await send("old");
  expect(await send("a", "old", "", "b", "a")).toEqual([1, 0, "failed", 1, 0]);
  expect(transactions).toEqual([1, 4]);
  expect(await send("c", "refused", "a")).toEqual([1, "failed", 0]);
  expect((await whetstone.records.stats()).total).toBe(4);
});

test("a run is queued, performed by a worker and read row by row", async () => {
  const { call, whetstone } = await serve();
  await whetstone.commit("p", "No {{text}}");
  await whetstone.commit("p", "{{text}}");
  const data = Array.from({ length: 30 }, (_, at) => ({ text: `row ${at}`, expected: `row ${at}` }));
  const start = async (request: object) => (await call("POST /v1/runs", { prompt: "p@1", data, ...request })).body.id;
  const compared = await start({ kind: "compare", candidate: "p@2" });
  const improved = await start({ kind: "improve", budget: { calls: 200 } });
  expect((await call(`POST /v1/runs/${await start({ kind: "evaluate" })}/cancel`)).body.state).toBe("cancelled");
  await whetstone.startWorker({ manual: true, onEvent() {} }).tick();

  expect((await call(`GET /v1/runs/${compared}`)).body.result).toMatchObject({ verdict: "better", fixed: 30 });
  expect((await call(`GET /v1/runs/${improved}`)).body.candidates.length).toBeGreaterThan(0);
  expect((await call(`GET /v1/runs/${compared}/rows?outcome=fixed`)).body.items).toHaveLength(30);
  expect((await call("GET /v1/runs?name=p")).body.items).toHaveLength(3);
});

test("a rollout is proposed, approved, served, told of a gap and stopped", async () => {
  const { call, whetstone } = await serve();
  await whetstone.commit("p", "One");
  await whetstone.promote("p");
  await whetstone.commit("p", "Two");
  expect((await call("PATCH /v1/config", { rollout: { share: 0.2 } })).body.rollout.share).toBe(0.2);
  const { id, settings } = (await call("POST /v1/rollouts", { name: "p", version: 2, propose: true, maxDays: 3 })).body;
  expect(settings).toMatchObject({ share: 0.2, maxDays: 3 });
  expect((await call("PATCH /v1/config", { rollout: { share: null } })).body.rollout.share).toBe(0.5);
  await call(`POST /v1/rollouts/${id}/approve`);
  expect((await call("GET /v1/prompts/p/served")).body.rollout).toMatchObject({ id, candidate: { number: 2 } });
  expect((await call("POST /v1/prompts/p/execute", { user: "u" })).body.rollout).toBe(id);

  for (const _ of [1, 2]) await call("POST /v1/records", { gaps: Array(2).fill({ id: "g", rollout: id, dropped: 3 }) });
  expect((await call(`POST /v1/rollouts/${id}/check`)).body.dropped).toBe(3);
  await call(`POST /v1/rollouts/${id}/stop`, { reason: "Enough" });
  expect((await call("GET /v1/rollouts?state=stopped")).body.items).toMatchObject([{ id }]);
  expect((await call("GET /v1/prompts/p/served")).body.rollout).toBeUndefined();
  expect((await call("GET /v1/health")).body).toMatchObject({ status: "ok", model: { calls: 1 } });
});

import { definePrompt, memoryDocuments, scriptedModel, withBudget } from "@x/core";
import { evaluate, rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { createRuns, type Performing, type RunsContext, runsConfig } from "./index.js";

const prompt = definePrompt({ template: "{{text}}" });
const data = ["a", "b", "c", "d"].map((text) => ({ text, expected: text === "d" ? "other" : text }));
const request = { kind: "evaluate", prompt: "echo", data } as const;

function setUp(more: Partial<RunsContext> = {}) {
  const model = scriptedModel(({ messages }) => messages[0]?.content ?? "");
  async function perform({ data: records, hooks, signal }: Performing) {
    const rows = rowsOf(tableOf(records), { variables: ["text"] });
    await hooks.begin({ model }, [{ name: "echo", prompt }]);
    const { allowance } = hooks;
    const charged = allowance ? withBudget(allowance.guard(model), allowance.budget) : model;
    return evaluate(prompt, { model: charged, rows, signal });
  }
  const runs = createRuns({ store: { documents: memoryDocuments() }, perform: (_, given) => perform(given), ...more });
  return { model, runs, perform, worker: runs.worker({ model: async () => model }) };
}

test("a queued run is checked without a call, and two workers perform it once", async () => {
  const { model, runs, worker } = setUp();
  const { id, state } = await runs.start(request);
  expect([state, model.requests.length]).toEqual(["queued", 0]);
  await Promise.all([worker.takeAll(), runs.worker({ model: async () => model }).sweep()]);
  expect(await runs.get(id)).toMatchObject({ state: "done", calls: 4, result: { score: 0.75 } });
  expect((await runs.rows(id, { outcome: "failed" })).items).toMatchObject([{ input: { text: "d" } }]);
  expect(model.requests).toHaveLength(4);
});

test("a request whose rows are at fault is refused, and nothing is kept", async () => {
  const { runs } = setUp();
  await expect(runs.start({ ...request, data: [{ other: 1 }] })).rejects.toThrow('"text"');
  expect((await runs.list()).items).toEqual([]);
});

test("a run keeps to its budget", async () => {
  const { model, runs, worker } = setUp();
  const { id } = await runs.start({ ...request, budget: { calls: 2 } });
  await worker.takeAll();
  expect(await runs.get(id)).toMatchObject({ state: "failed", error: { code: "BUDGET_EXHAUSTED" } });
  expect(model.requests.length).toBeLessThanOrEqual(2);
});

test("a cancelled run is not taken", async () => {
  const { model, runs, worker } = setUp();
  await runs.cancel((await runs.start(request)).id);
  await worker.takeAll();
  expect([(await runs.list()).items[0]?.state, model.requests.length]).toEqual(["cancelled", 0]);
});

test("a direct run is kept too, until its prompt is forgotten", async () => {
  const { runs, perform } = setUp();
  await runs.direct("evaluate", { data }, perform);
  expect((await runs.list({ name: "echo" })).items).toMatchObject([{ state: "done", origin: "direct" }]);
  await runs.forget("echo");
  expect((await runs.list()).items).toEqual([]);
});

test("old runs lose their rows, say so, and go in the end", async () => {
  let time = 0;
  const { runs, perform } = setUp({
    now: () => ++time,
    config: async () => runsConfig.parse({ keep: 3, keepRows: 1 }),
  });
  const ids: string[] = [];
  for (let n = 0; n < 5; n++)
    await runs.direct("evaluate", { data }, (given) => {
      ids.unshift(given.hooks.id);
      return perform(given);
    });
  const first = await runs.list({ name: "echo", limit: 2 });
  const listed = [...first.items, ...(await runs.list({ cursor: first.next })).items];
  expect(listed.map(({ id, rowsPruned }) => [id, rowsPruned])).toEqual([
    [ids[0], undefined],
    [ids[1], true],
    [ids[2], true],
  ]);
  expect(await runs.rows(ids[1] ?? "")).toEqual({ items: [], missing: "pruned" });
  await expect(runs.get(ids[4] ?? "")).rejects.toMatchObject({ code: "NOT_FOUND" });
});

import { setTimeout as sleep } from "node:timers/promises";
import { type Model, type ModelRequest, type Store, WhetstoneError } from "@x/core";
import { openStore } from "@x/store";
import { expect, onTestFinished, test } from "vitest";
import { labelledRows, simulatedModel, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { createWhetstone, type WhetstoneOptions, type WorkerEvent } from "../src/index.js";

const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 30_000 });

const simulated = simulatedModel("needs-examples", (row, { messages }) => messages.length > 3 || row % 4 === 0);

/** A simulated model that answers `free` requests, and holds the others until it is released or they are aborted. */
function gated(free = Infinity) {
  const requests: ModelRequest[] = [];
  let held = 0;
  const model: Model = {
    id: simulated.id,
    async generate(request, call) {
      const number = requests.push(request);
      held++;
      try {
        do await sleep(1, undefined, call);
        while (number > free);
      } finally {
        held--;
      }
      return simulated.generate(request);
    },
  };
  const release = () => {
    free = Infinity;
  };
  return { model, requests, release, held: () => held };
}

/** Facades that share a store, as processes would. Each can be cut off from it. */
async function cluster({ shared = false, leaseSeconds = 30 } = {}) {
  const store = await openStore(":memory:");
  onTestFinished(() => store.close());
  async function join(model: Model, options: WhetstoneOptions = {}) {
    const link = { up: true };
    const write: Store["documents"]["write"] = (changes) =>
      link.up ? store.documents.write(changes) : Promise.reject(new WhetstoneError("STORE_FAILED", "Cut off."));
    const db = { ...store, documents: { ...store.documents, write }, jobs: { ...store.jobs, shared } };
    const whetstone = await createWhetstone({ model, db, config: { runs: { leaseSeconds } }, ...options });
    onTestFinished(() => whetstone.close());
    return { ...whetstone, link };
  }
  const app = await join(simulated);
  await app.commit("colour", simulatedPrompt);
  return { app, join };
}

const quiet = { onEvent() {} };
const evaluation = (rows: number) => ({ kind: "evaluate", prompt: "colour", data: labelledRows(rows) }) as const;
const improvement = { ...evaluation(120), kind: "improve", optimizer: "few-shot", budget: { calls: 400 } } as const;

test("a queued run uses the version that it was started with, and gives a direct run's result", async () => {
  const { app } = await cluster();
  const { id, state } = await app.runs.start(evaluation(40));
  await app.commit("colour", "Changed: {{text}}");
  app.startWorker();
  const run = await app.runs.wait(id);
  expect([state, run.state, run.calls]).toEqual(["queued", "done", 40]);
  const { score, interval, calls } = await app.evaluate("colour@1", { data: labelledRows(40) });
  expect([run.result?.score, run.result?.interval, 0]).toEqual([score, interval, calls]);
});

test("a worker with another model leaves a run alone, and says so", async () => {
  const { app, join } = await cluster();
  const { id } = await app.runs.start(evaluation(4));
  const events: WorkerEvent[] = [];
  const other = await join(simulatedModel("other", () => true));
  await other.startWorker({ manual: true, onEvent: (event) => events.push(event) }).tick();
  expect((await app.runs.get(id)).state).toBe("queued");
  expect(events).toEqual([{ type: "warning", message: expect.stringContaining(`a worker with ${simulated.id}`) }]);
});

test.each([1, 3])("an evaluation is spread over %i workers, and no row is paid for twice", async (count) => {
  const { app, join } = await cluster({ shared: true });
  const gates = Array.from({ length: count }, () => gated());
  for (const { model } of gates) (await join(model)).startWorker({ runs: 1 });
  const run = await app.runs.wait((await app.runs.start({ ...evaluation(600), budget: { calls: 600 } })).id);
  expect(run).toMatchObject({ state: "done", calls: 600, result: { score: 0.25 }, progress: { done: 600, cached: 0 } });
  expect(gates.flatMap(({ requests }) => requests)).toHaveLength(600);
  expect(gates.every(({ requests }) => requests.length > 100)).toBe(true);
});

test("a run is cancelled while it waits, and while it is spread", async () => {
  const { app, join } = await cluster({ shared: true });
  expect((await app.runs.cancel((await app.runs.start(evaluation(4))).id)).state).toBe("cancelled");
  const gate = gated(20);
  (await join(gate.model)).startWorker();
  const { id } = await app.runs.start(evaluation(300));
  await eventually(() => gate.requests.length).toBe(28);
  await app.runs.cancel(id);
  expect((await app.runs.wait(id)).state).toBe("cancelled");
  await eventually(gate.held).toBe(0);
  expect(gate.requests).toHaveLength(28);
});

test("a worker that stops hands its run back, and the budget does not start afresh", async () => {
  const { app, join } = await cluster();
  const [first, second] = [gated(20), gated()];
  const worker = (await join(first.model)).startWorker();
  const { id } = await app.runs.start({ ...evaluation(50), budget: { calls: 50 } });
  await eventually(() => first.requests.length).toBe(28);
  await worker.stop();
  expect(await app.runs.get(id)).toMatchObject({ state: "queued", calls: 28 });

  await (await join(second.model)).startWorker({ manual: true }).tick();
  expect(await app.runs.get(id)).toMatchObject({ state: "failed", calls: 50, error: { code: "BUDGET_EXHAUSTED" } });
  expect(second.requests).toHaveLength(22);
});

test("a worker that is cut off gives up before another takes over, which goes on from its answers", async () => {
  const { app, join } = await cluster({ leaseSeconds: 2 });
  const [first, second] = [gated(30), gated()];
  const cutOff = await join(first.model);
  const { id } = await app.runs.start(improvement);
  const ticking = cutOff
    .startWorker({ manual: true })
    .tick()
    .catch((error) => error);
  await eventually(() => first.requests.length).toBeGreaterThan(30);
  cutOff.link.up = false;

  let overlapped = false;
  const generate: Model["generate"] = (request) => {
    overlapped ||= first.held() > 0;
    return second.model.generate(request);
  };
  (await join({ id: simulated.id, generate })).startWorker(quiet);
  const run = await app.runs.wait(id);
  expect(await ticking).toMatchObject({ code: "STORE_FAILED" });
  expect([overlapped, run.result?.verdict]).toEqual([false, "better"]);
  expect(second.requests).not.toContainEqual(first.requests[0]);
  expect(run.calls).toBeGreaterThanOrEqual(first.requests.length + second.requests.length);
});

test("two improvements of one prompt take turns, and one of another prompt does not wait", async () => {
  const { app, join } = await cluster();
  await app.commit("shade", "Shade of {{text}}");
  const gate = gated(0);
  const first = await app.runs.start(improvement);
  const ticking = (await join(gate.model)).startWorker({ manual: true }).tick();
  await eventually(gate.held).toBeGreaterThan(0);
  const runs = [
    first,
    await app.runs.start({ ...improvement, seed: 1 }),
    await app.runs.start({ ...improvement, prompt: "shade" }),
  ];
  const states = () => Promise.all(runs.map(async ({ id }) => (await app.runs.get(id)).state));
  const worker = app.startWorker({ manual: true });
  await worker.tick();
  expect(await states()).toEqual(["running", "queued", "done"]);
  gate.release();
  await ticking;
  await worker.tick();
  expect(await states()).toEqual(["done", "done", "done"]);
});

test("a worker lets a direct improvement of the prompt finish first", async () => {
  const { app, join } = await cluster();
  const gate = gated(0);
  const direct = (await join(gate.model)).improve("colour", { data: labelledRows(60), optimizer: "few-shot" });
  await eventually(gate.held).toBeGreaterThan(0);
  const { id } = await app.runs.start(improvement);
  await app.startWorker({ manual: true }).tick();
  expect((await app.runs.get(id)).state).toBe("queued");
  gate.release();
  await direct;
});

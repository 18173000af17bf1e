import { type Model, scriptedModel } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { runCell } from "./cell.js";
import { startEndpoint } from "./endpoint.js";
import { labelIn } from "./grade.js";
import type { Job, Method } from "./methods/method.js";
import { runWhetstone } from "./methods/whetstone.js";
import { simulatedEmbedder, simulatedModel } from "./simulator/simulator.js";
import { simulatedTask, type World, worlds } from "./simulator/worlds.js";

const world = worlds[0] as World;
const task = simulatedTask(world, 0);

async function cellOf(run: Method["run"], model: Model = simulatedModel(world, 0)) {
  const endpoint = await startEndpoint();
  onTestFinished(endpoint.close);
  const upstream = { model, embedder: simulatedEmbedder(), maxTokens: { task: 8, writer: 64 } };
  const options = { endpoint, upstream, task, seed: 0, budget: 60, concurrency: 1 };
  return runCell({ name: "tried", side: "peer", kind: "search", run }, options);
}

/** Makes its calls, takes no notice of how they went, and keeps the prompt as it is. */
const careless = (models: readonly string[]) => async (job: Job) => {
  for (const model of models) {
    const body = JSON.stringify({ model, temperature: 1, messages: [{ role: "user", content: "Hello" }] });
    await (await fetch(`${job.url}/chat/completions`, { method: "POST", body })).text();
  }
  return runWhetstone(job);
};

test("every call is counted, reflections too, and the holdout apart from the search", async () => {
  expect(await cellOf(careless(["task", "writer", "task", "writer"]))).toMatchObject({
    search: { calls: 4, writerCalls: 2, repeats: 1, inputTokens: 8 },
    holdout: { count: { calls: task.holdout.length } },
  });
});

test("a search sees no holdout row, and its winner is scored on them", async () => {
  let given = "";
  const cell = await cellOf((job) => {
    given = JSON.stringify(job);
    return runWhetstone(job, "knn-few-shot");
  });
  expect(task.holdout.filter(({ message }) => given.includes(message))).toEqual([]);
  expect("holdout" in cell && cell.holdout.scores.filter(Boolean).length).toBeGreaterThan(50);
});

test("a search past its budget is charged in full, and fails past twice the budget", async () => {
  expect(await cellOf(careless(Array(120).fill("task")))).toMatchObject({ search: { calls: 120 } });
  expect(await cellOf(careless(Array(121).fill("task")))).toMatchObject({ failure: "It was stopped at 120 calls." });
});

test("a failed call fails the cell, also when the optimiser takes no notice", async () => {
  const down = scriptedModel(() => {
    throw new Error("The server is down.");
  });
  const cell = await cellOf(careless(["task"]), down);
  expect(cell).toMatchObject({ failure: "The server is down." });
  expect(cell).not.toHaveProperty("holdout");
});

test.each([
  ["<label>\nCard Fee\n</label>", "card_fee"],
  ["It is top_up, not card_fee.", "top_up"],
  ["top_up_failed", "top_up_failed"],
  ["laptop_upgrade", undefined],
])("the reply %j names %s", (reply, label) => {
  expect(labelIn(reply, ["card_fee", "top_up", "top_up_failed"])).toBe(label);
});

import { scriptedModel } from "@x/core";
import { memoryCache } from "@x/models";
import { expect, test } from "vitest";
import { guessingModel, improvableModel, labelledRows, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { improve, memoryLedger } from "./index.js";

const prompts = { colour: simulatedPrompt };
const options = () => ({ data: labelledRows(500), optimizer: "few-shot", ledger: memoryLedger() });

test("a simulated gain is found and proven, under the prompt's name", async () => {
  const model = improvableModel(1);
  const result = await improve({ prompts, model }, { ...options(), budget: { calls: 700 } });
  expect(result).toMatchObject({ verdict: "better", look: 1, best: { model } });
  expect(result.best.prompts.colour?.examples?.pool.length).toBeGreaterThan(0);
  expect(result.calls).toBeLessThanOrEqual(700);
});

test("a simulated model that guesses gains nothing", async () => {
  expect((await improve({ prompts, model: guessingModel(1) }, options())).verdict).toBe("not-proven");
});

test("a repeat is free and no new look, and another seed is the next look", async () => {
  const shared = { ...options(), cache: memoryCache() };
  const run = (seed: number) => improve({ prompts, model: improvableModel(1) }, { ...shared, seed });
  const [first, again, other] = [await run(0), await run(0), await run(1)];
  expect([first.look, again.look, again.calls, other.look]).toEqual([1, 1, 0, 2]);
  expect(other.confidence).toBeGreaterThan(first.confidence);
});

test("runs that name no ledger still count their looks together", async () => {
  const run = (seed: number) =>
    improve({ prompts, model: improvableModel(1) }, { ...options(), ledger: undefined, seed });
  expect([(await run(0)).look, (await run(1)).look]).toEqual([1, 2]);
});

test("several prompts need a task", async () => {
  const two = { prompts: { ...prompts, other: simulatedPrompt }, model: guessingModel(1) };
  await expect(improve(two, options())).rejects.toThrow("only as the parts of a task");
});

test.each([
  [{ budget: 50 }, "budget"],
  [{ budget: { call: 50 } }, '"call"'],
  [{ dryRun: true }, '"dryRun"'],
  [{ calls: 50 }, "calls"],
  [{ scorer: "exact" }, "scorer"],
  [{ ledger: "looks.db" }, "ledger"],
])("the option %j is refused before any call", async (mistake, named) => {
  const model = scriptedModel(() => "");
  await expect(improve({ prompts, model }, { ...options(), ...mistake })).rejects.toThrow(named);
  expect(model.requests).toEqual([]);
});

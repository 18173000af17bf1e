import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { runLoop } from "./run-loop.js";
import { scriptedTriage } from "./scripted-triage.js";

test("on a scripted model, feedback leads to a promotion, and a bad version is rolled back", async () => {
  const model = scriptedModel(await scriptedTriage());
  const { run, good, bad, served } = await runLoop({ model, clock: () => 1e12 }, () => {});
  expect(run).toMatchObject({ origin: "self-improvement", result: { verdict: "better" } });
  expect([good?.state, bad?.state]).toEqual(["promoted", "rolled-back"]);
  expect([served?.version.id, served?.rollout]).toEqual([run?.prompts[1]?.version, undefined]);
});

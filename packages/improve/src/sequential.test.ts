import { definePrompt, scriptedModel } from "@x/core";
import { createGates, rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { memoryLedger } from "./looks.js";
import { prove } from "./prove.js";
import { createRun } from "./run.js";
import { sequenceOf } from "./stops.js";

const rowsFor = (count: number, group?: (n: number) => string) =>
  rowsOf(tableOf(Array.from({ length: count }, (_, n) => ({ n, expected: `answer ${n}`, team: group?.(n) }))), {
    variables: ["n"],
    group: group && "team",
  });
const prompts = { baseline: { prompt: definePrompt("old {{n}}") }, candidate: { prompt: definePrompt("new {{n}}") } };

function proving(isRight: (side: string, n: number) => boolean) {
  const model = scriptedModel(({ messages }) => {
    const [side = "", n] = messages[0]?.content.split(" ") ?? [];
    return isRight(side, Number(n)) ? `answer ${n}` : "no";
  });
  const ledger = memoryLedger();
  const run = (more: Partial<Parameters<typeof prove>[2]> = {}) =>
    prove(ledger, createRun({ model }), {
      ...prompts,
      holdout: rowsFor(300),
      proof: "sequential",
      unrepresented: 0,
      ...more,
    });
  return { model, run };
}

test("a large gain ends the proof at its first stop, and only the full proof after it is a further look", async () => {
  const { model, run } = proving((side) => side === "new");
  expect(await run()).toMatchObject({
    verdict: "better",
    rows: 20,
    stoppedEarly: { of: 300 },
    confidence: 0.999,
    look: 1,
  });
  expect(model.requests).toHaveLength(40);
  expect([(await run()).look, (await run({ proof: "full" })).look]).toEqual([1, 2]);
});

test("an open verdict takes every row", async () => {
  const result = await proving((side, n) => n % 2 === Number(side === "new")).run();
  expect([result.verdict, result.rows, result.stoppedEarly]).toEqual(["not-proven", 300, undefined]);
});

test("a gate on the score gets a bound that allows for the stop", async () => {
  const { run } = proving((side, n) => side === "new" && n % 31 > 0);
  const gates = createGates(["below:0.8"], { comparing: true });
  const early = await run();
  expect([early.candidate > 0.8, gates(early)[0]?.failure]).toEqual([true, expect.stringContaining("stopped early")]);
  const settled = await run({ mayStop: (result) => !gates(result)[0]?.failure });
  expect([settled.rows > 20, settled.rows < 300, gates(settled)[0]?.failure]).toEqual([true, true, undefined]);
});

test("the order is fixed, groups stay whole, and the stops share one risk", () => {
  const holdout = rowsFor(900, (n) => `team ${n % 300}`);
  const { rows, stops } = sequenceOf(holdout);
  expect(sequenceOf(holdout.toReversed()).rows.map(({ group }) => group)).toEqual(rows.map(({ group }) => group));
  expect(stops.map((stop) => stop.rows)).toEqual([60, 120, 240, 360, 600, 900]);
  expect(stops.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1, 12);
});

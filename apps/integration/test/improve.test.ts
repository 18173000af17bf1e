import { type Model, type ModelRequest, scriptedModel, WhetstoneError } from "@x/core";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  guessingModel,
  improvableModel,
  labelledRows,
  rowAskedAbout,
  simulatedModel,
  simulatedPrompt,
} from "../../../tooling/testing/simulated.js";
import { createWhetstone, type WhetstoneOptions } from "../src/index.js";

async function open(model: Model, options: WhetstoneOptions = {}) {
  const whetstone = await createWhetstone({ model, db: ":memory:", ...options });
  onTestFinished(() => whetstone.close());
  await whetstone.commit("colour", simulatedPrompt);
  return whetstone;
}

const recording = (model: Model) => scriptedModel((request) => model.generate(request));
const rowsIn = ({ messages }: ModelRequest) =>
  messages.flatMap((m) => [...m.content.matchAll(/<(\d+)>/g)].map((hit) => Number(hit[1])));
const [data, holdout] = [labelledRows(200), labelledRows(200, 200)];

describe("the holdout", () => {
  test.each([
    ["given", { data, holdout }],
    ["split from the data", { data: [...data, ...holdout] }],
  ])("when %s, is sent only in the proof and never as an example", async (_, rows) => {
    const model = recording(simulatedModel("needs-examples", (_row, { messages }) => messages.length > 3));
    const whetstone = await open(model);
    let proofStart = -1;
    const result = await whetstone.improve("colour", {
      ...rows,
      onProgress({ phase }) {
        if (phase === "prove" && proofStart < 0) proofStart = model.requests.length;
      },
    });

    const proof = model.requests.slice(proofStart);
    const held = new Set(proof.map(rowAskedAbout));
    expect(held.size).toBe(result.split.holdout);
    expect(proof).toHaveLength(2 * held.size);
    const sentBefore = model.requests.slice(0, proofStart).flatMap(rowsIn);
    const shownAsExamples = proof.flatMap((request) => rowsIn(request).slice(0, -1));
    expect(sentBefore.length).toBeGreaterThan(100);
    expect(shownAsExamples.length).toBeGreaterThan(100);
    expect([...sentBefore, ...shownAsExamples].filter((row) => held.has(row))).toEqual([]);
  });

  test("loses the rows that the prompt already shows as examples", async () => {
    const whetstone = await open(improvableModel(1));
    const examples = holdout.slice(0, 3).map(({ text, expected }) => ({ input: { text }, output: expected }));
    const result = await whetstone.improve({ ...simulatedPrompt, examples }, { name: "shown", data, holdout });
    expect(result.rows).toBe(197);
    expect(result.warnings.join()).toContain("3 rows are among the prompt's own examples");
  });

  test("counts a new look for a new seed, and none for a repeat", async () => {
    const whetstone = await open(improvableModel(1));
    const looks = [];
    for (const seed of [0, 0, 1, 0]) looks.push(await whetstone.improve("colour", { data, holdout, seed }));
    expect(looks.map((result) => result.look)).toEqual([1, 1, 2, 1]);
    expect(looks[0]?.confidence).toBeCloseTo(0.95);
    expect(looks[2]?.confidence).toBeCloseTo(1 - 0.1 / 6);
    expect(looks[1]).toMatchObject({ calls: 0, version: looks[0]?.version, interval: looks[0]?.interval });
  });
});

describe("the budget", () => {
  test.each([1, 7, 64])("holds at concurrency %i", async (concurrency) => {
    for (const calls of [60, 137, 400]) {
      const model = recording(guessingModel(calls));
      const result = await (await open(model, { concurrency })).improve("colour", { data, budget: { calls } });
      expect(model.requests.length).toBeLessThanOrEqual(calls);
      expect(result.calls).toBe(model.requests.length);
    }
  });

  test("that cannot pay for a proof is refused before any call", async () => {
    const model = recording(guessingModel(0));
    await expect((await open(model)).improve("colour", { data, budget: { calls: 30 } })).rejects.toMatchObject({
      code: "BUDGET_TOO_SMALL",
    });
    expect(model.requests).toEqual([]);
  });
});

describe("the verdict", () => {
  test("better stores the candidate, and moves production only when asked", async () => {
    const whetstone = await open(improvableModel(2));
    const stored = await whetstone.improve("colour", { data, holdout });
    expect(stored).toMatchObject({ verdict: "better", promoted: false });
    expect(await whetstone.prompts.labels("colour")).toEqual({});
    expect((await whetstone.prompts.get("colour")).id).toBe(stored.baselineVersion);

    await whetstone.improve("colour", { data, holdout, promote: true });
    expect(await whetstone.prompts.labels("colour")).toEqual({ production: stored.version });
    expect(await whetstone.rollback("colour")).toMatchObject({ to: stored.baselineVersion });
  });

  test("a candidate that is promoted later, as the first, can be rolled back too", async () => {
    const whetstone = await open(improvableModel(2));
    const { version, baselineVersion } = await whetstone.improve("colour", { data, holdout });
    expect(await whetstone.promote(`colour@${version}`)).toMatchObject({ from: baselineVersion, to: version });
    await expect(whetstone.promote("colour@1", { expected: null })).rejects.toMatchObject({ code: "CONFLICT" });
    expect(await whetstone.rollback("colour")).toMatchObject({ to: baselineVersion });
  });

  test("not-proven promotes nothing, though the candidate won the validation rows", async () => {
    const whetstone = await open(
      simulatedModel("overfit", (row, { messages }) => (row < 200 ? messages.length > 1 : row % 2 === 0)),
    );
    const result = await whetstone.improve("colour", { data, holdout, promote: true });
    expect(result).toMatchObject({ verdict: "not-proven", promoted: false, lift: 0, look: 1 });
    expect(await whetstone.prompts.labels("colour")).toEqual({});
  });

  test("is withheld when too many holdout rows fail", async () => {
    const inner = simulatedModel("good", (_, { messages }) => messages.length > 1);
    const whetstone = await open(
      scriptedModel((request) => {
        const row = rowAskedAbout(request) ?? 0;
        if (row >= 200 && row % 4 === 0) throw new WhetstoneError("MODEL_FAILED", "Refused.");
        return inner.generate(request);
      }),
    );
    const result = await whetstone.improve("colour", { data, holdout, promote: true });
    expect(result).toMatchObject({ verdict: "not-proven", errors: 50, candidate: 1, promoted: false });
    expect(result.withheld).toContain("Refused.");
  });

  test("spends no look when nothing beats the prompt", async () => {
    const result = await (await open(simulatedModel("perfect", () => true))).improve("colour", { data, holdout });
    expect(result).toMatchObject({ verdict: "not-proven", diff: "", version: result.baselineVersion });
    expect(result.look).toBeUndefined();
  });
});

test("a labelling task reports the baselines that need no model", async () => {
  const { baselines } = await (await open(improvableModel(3))).improve("colour", { data, holdout });
  expect(baselines?.majority.score).toBeCloseTo(1 / 3, 1);
  expect(baselines?.nearestNeighbour.retriever).toBe("lexical");
});

test("what was proven is what is rendered", async () => {
  const model = recording(simulatedModel("needs-examples", (_, { messages }) => messages.length > 3));
  const whetstone = await open(model);
  const { version } = await whetstone.improve("colour", { data, holdout, optimizer: "knn-few-shot" });
  const proven = model.requests.at(-1) as ModelRequest;
  expect(await whetstone.render(`colour@${version}`, { text: `message <${rowAskedAbout(proven)}>` })).toEqual(
    proven.messages,
  );
});

test("compare leaves out the rows that a prompt shows as examples, and counts no look", async () => {
  const whetstone = await open(improvableModel(4));
  const examples = data.slice(0, 5).map(({ text, expected }) => ({ input: { text }, output: expected }));
  for (const seed of [0, 1]) {
    const result = await whetstone.compare("colour", { ...simulatedPrompt, examples }, { data, seed });
    expect(result).toMatchObject({ rows: 195, verdict: "better", confidence: 0.95 });
  }
});

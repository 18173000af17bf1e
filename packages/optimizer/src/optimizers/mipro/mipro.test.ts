import { definePrompt, scriptedModel, seededRandom } from "@x/core";
import { rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { labelledRows, labelOf, rowAskedAbout, simulatedPrompt } from "../../../../../tooling/testing/simulated.js";
import { mipro, optimize, type Search } from "../../index.js";
import { runTrials } from "./trials.js";

const bind = (records: Record<string, string>[]) => rowsOf(tableOf(records), { variables: ["text"] });
const [train, validation] = [bind(labelledRows(60)), bind(labelledRows(40, 60))];
const prompt = definePrompt(simulatedPrompt);

test("grounds its proposals, bootstraps only right answers, and finds what works only together", async () => {
  // Capitals mark the scripted model's own answers. It knows a quarter of the rows, or all if given rule and examples.
  const model = scriptedModel((request) => {
    const row = rowAskedAbout(request) ?? 0;
    const helped = request.messages.length > 2 && request.messages[0]?.content === "Rule 2";
    return helped || row % 4 === 0 ? labelOf(row).toUpperCase() : "unsure";
  });
  const rewriter = scriptedModel(({ sample }) => (sample ? `<instruction>Rule ${sample}</instruction>` : "Colours."));
  const found = await optimize(prompt, {
    model,
    rewriter,
    train,
    validation,
    optimizer: mipro(),
    budget: { calls: 500 },
  });

  expect(found.history.find((entry) => entry.prompt === found.prompt)).toMatchObject({ score: 1, rows: 40 });
  const outputs = found.history.flatMap((entry) => entry.prompt.examples?.pool ?? []).map(({ output }) => output);
  expect(outputs).toEqual(expect.arrayContaining(["RED", "red"]));
  expect(outputs).not.toContain("unsure");
  const requests = rewriter.requests.slice(1).map(({ messages }) => messages[0]?.content ?? "");
  for (const request of requests) expect(request).toMatch(/<instruction>\nSay which[\s\S]*Colours\.[\s\S]*"output"/);
  expect(new Set(requests.map((request) => /Tip: .*/.exec(request)?.[0])).size).toBe(3);
});

/** The true score of the choice on a simulated grid of 10 wordings by 19 sets, where each adds to a row's chance. */
async function chosenScore(seed: number, randomTrials?: number): Promise<number> {
  const world = seededRandom(seed);
  const [wordings = [], sets = []] = [10, 19].map((length) => Array.from({ length }, () => 0.25 * world()));
  const lane = ([wording = 0, set = 0]: readonly number[]) => ({
    chance: 0.3 + (wordings[wording] ?? 0) + (sets[set] ?? 0),
    scores: [] as number[],
  });
  const lanes = new Map([["original", lane([0, 0])]]);
  let chosen = "original";
  const search = {
    best: prompt,
    callsLeft: 3000,
    validationRows: 150,
    random: seededRandom(`search ${seed}`),
    async validate({ origin }, rows) {
      const { chance, scores } = lanes.get(origin) ?? lane([]);
      for (; scores.length < rows; search.callsLeft--) scores.push(Number(world() < chance));
      return scores.slice(0, rows);
    },
    accept({ origin }) {
      chosen = origin;
    },
  } as Omit<Search, "callsLeft"> & { callsLeft: number };
  const points = wordings.flatMap((_, wording) => sets.map((_, set) => [wording, set])).slice(1);
  for (const point of points) lanes.set(String(point), lane(point));
  await runTrials(search, { points, proposalAt: (point) => ({ prompt, origin: String(point) }) }, { randomTrials });
  return lanes.get(chosen)?.chance ?? 0;
}

test("the estimator chooses better than random trials at the same cost", async () => {
  const gains: number[] = [];
  for (let seed = 0; seed < 200; seed++) gains.push((await chosenScore(seed)) - (await chosenScore(seed, Infinity)));
  const mean = gains.reduce((sum, gain) => sum + gain) / gains.length;
  const error = Math.sqrt(gains.reduce((sum, gain) => sum + (gain - mean) ** 2, 0)) / gains.length;
  expect(mean).toBeGreaterThan(3 * error);
});

test("refuses a count that is none", () => {
  expect(() => mipro({ batchRows: 0 })).toThrow(/batchRows.*whole number/);
});

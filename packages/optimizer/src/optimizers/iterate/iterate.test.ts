import { definePrompt, type Prompt, scriptedModel } from "@x/core";
import { rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { labelledRows } from "../../../../../tooling/testing/simulated.js";
import { textSections } from "../../edits/sections.js";
import { type IterateOptions, iterate, iteratePrompt, optimize } from "../../index.js";

const textOf = (prompt: Prompt) => textSections(prompt)[0]?.content ?? "";
/** Prompt number n scores `scores[n]`. */
const scripted = (scores: number[]): IterateOptions => ({
  evaluate: (prompt) => scores[Number.parseInt(textOf(prompt), 10)] ?? 0,
  improve: (_, { history }) => (history.length < scores.length ? `${history.length} {text}` : undefined),
});

test.each([
  [[0.2, 0.5, 0.9, 1], { targetScore: 0.85 }, "target", 2, 3],
  [[0.2, 0.5, 0.4, 0.5, 0.9], { patience: 2 }, "converged", 1, 4],
  [[0.2, 0.21, 0.22, 0.9], { patience: 2, minGain: 0.05 }, "converged", 2, 3],
  [[0.1, 0.2, 0.3, 0.4], { maxIterations: 2 }, "max-iterations", 2, 3],
  [[0.5, 0.1], {}, "no-proposal", 0, 2],
])("scores %j with %j stop for %s", async (scores, limits, stopped, best, evaluated) => {
  const found = await iteratePrompt("0 {text}", { ...scripted(scores), ...limits });
  expect(found).toMatchObject({ stopped, score: scores[best], prompt: definePrompt(`${best} {text}`) });
  expect(found.history.map(({ score }) => score)).toEqual(scores.slice(0, evaluated));
});

test("hands on feedback, and evaluates no prompt that lost a placeholder or came before", async () => {
  const { history } = await iteratePrompt("{text}", {
    evaluate: () => ({ score: 0, feedback: "Shorter" }),
    improve: (_, { feedback }) => feedback,
    patience: 2,
  });
  expect(history.map(({ rejected }) => rejected)).toEqual([
    undefined,
    'it lost the placeholder "text"',
    "it was proposed before",
  ]);
});

test("refuses a score or a limit that is none", async () => {
  await expect(iteratePrompt("0 {text}", scripted([Number.NaN]))).rejects.toThrow(/score NaN/);
  expect(() => iterate({ targetScore: 85 })).toThrow(/targetScore/);
});

test("in a search, the user's functions choose and no call is spent", async () => {
  const rows = rowsOf(tableOf(labelledRows(4)), { variables: ["text"] });
  const optimizer = iterate(scripted([0.1, 0.7, 0.3]));
  const options = { model: scriptedModel(() => ""), train: rows, validation: rows, optimizer, budget: { calls: 24 } };
  expect(await optimize(definePrompt("0 {text}"), options)).toMatchObject({
    prompt: definePrompt("1 {text}"),
    calls: 0,
  });
});

import { seededRandom } from "@x/core";
import { expect, it } from "vitest";
import * as stats from "../src/index.js";
import { repeat, rows } from "./units.js";

const random = seededRandom(1);
const of = (successes: number, trials: number) => ({ successes, trials });
const single = (difference: number) => ({ difference, size: 1 });

it.each<[string, () => unknown]>([
  ["McNemar on all ties", () => stats.mcnemar({ fixed: 0, broken: 0 })],
  ["a bootstrap of one unit", () => stats.pairedBootstrap(rows(1, 0), { random })],
  ["a bootstrap of all ties", () => stats.pairedBootstrap(rows(0, 0, 9), { random })],
  ["a bootstrap of rounding errors", () => stats.pairedBootstrap([0.3 - 0.2, 0.2 - 0.1].map(single), { random })],
  ["Welch on one value", () => stats.welchTest([1], [1, 2, 3])],
  ["Welch on zeros", () => stats.welchTest([0, 0], [0, 0])],
  ["Welch on constants that floats cannot hold", () => stats.welchTest(repeat(0.1, 3), repeat(0.7, 3))],
  ["Welch past the range of floats", () => stats.welchTest([1e200, -1e200], [1, 2])],
  ["proportions with no success", () => stats.twoProportionTest(of(0, 5), of(0, 9))],
  ["proportions with no failure", () => stats.twoProportionTest(of(5, 5), of(9, 9))],
  ["kappa on one row", () => stats.cohensKappa(["a"], ["b"])],
  ["kappa on one label", () => stats.cohensKappa(["a", "a"], ["a", "a"])],
])("%s is undefined, with a reason", (_, compute) => {
  expect(compute()).toEqual({ defined: false, reason: expect.stringMatching(/\w\.$/) });
});

it.each<[string, () => unknown]>([
  ["trials", () => stats.wilsonInterval(0, 0)],
  ["successes", () => stats.wilsonInterval(4, 3)],
  ["successes", () => stats.wilsonInterval(1.5, 3)],
  ["confidence", () => stats.wilsonInterval(1, 3, { confidence: 95 })],
  ["scores.length", () => stats.meanInterval([])],
  ["scores[1]", () => stats.meanInterval([0.5, Number.NaN])],
  ["scores[0]", () => stats.meanInterval(["1" as never])],
  ["units", () => stats.pairedTest(undefined as never)],
  ["units.length", () => stats.pairedTest([])],
  ["units[0].size", () => stats.pairedTest([1 as never])],
  ["units[1].difference", () => stats.pairedTest([0, 2].map(single))],
  ["alpha", () => stats.pairedTest(rows(1, 1), { alpha: 0.5 })],
  ["look", () => stats.alphaForLook(0)],
  ["lift", () => stats.rowsNeeded({ lift: 5, disagreement: 0.2 })],
  ["power", () => stats.rowsNeeded({ lift: 0.1, disagreement: 0.2, power: 1 })],
  ["disagreement", () => stats.detectableLift({ rows: 10, disagreement: -1 })],
  ["broken", () => stats.mcnemar({ fixed: 1, broken: -1 })],
  ["random", () => stats.pairedBootstrap(rows(1, 1), {} as never)],
  ["random()", () => stats.pairedBootstrap(rows(1, 1), { random: () => 1 })],
  ["resamples", () => stats.pairedBootstrap(rows(1, 1), { random, resamples: 10 })],
  ["candidate[0]", () => stats.welchTest([1, 2], [Number.POSITIVE_INFINITY, 1])],
  ["candidate.successes", () => stats.twoProportionTest(of(1, 2), of(3, 2))],
  ["pValues[0]", () => stats.holm([1.2])],
  ["second.length", () => stats.cohensKappa([1, 2], [1])],
  ["first[1]", () => stats.cohensKappa(["a", null as never], ["a", "b"])],
])("a bad %s is refused by name", (field, compute) => {
  expect(compute).toThrow(expect.objectContaining({ code: "INVALID_ARGUMENT", place: { field } }));
});

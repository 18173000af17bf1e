import { seededRandom } from "@x/core";
import { describe, expect, it } from "vitest";
import * as stats from "../src/index.js";
import reference from "./fixtures/reference.json";
import { repeat, rows } from "./units.js";

/** The tolerance is relative, or any tiny p-value would pass. */
function expectClose(actual: readonly number[], expected: readonly number[]) {
  expect(actual).toHaveLength(expected.length);
  for (const [index, value] of expected.entries()) {
    expect(Math.abs(Number(actual[index]) - value)).toBeLessThanOrEqual(1e-9 * Math.abs(value));
  }
}

/** The saddlepoint is an approximation, held to a share of the interval's width. */
function expectNear([lower, upper]: stats.Interval, [low = 0, high = 0]: number[], share: number) {
  expect(Math.max(Math.abs(lower - low), Math.abs(upper - high))).toBeLessThan(share * (high - low));
}

function defined<T>(result: stats.Statistic<T>): T {
  if (!result.defined) throw new Error(result.reason);
  return result;
}

const valuesOf = (runs: number[][]) => runs.flatMap(([value = 0, times = 0]) => repeat(value, times));
const unitsOf = (runs: number[][]) =>
  runs.flatMap(([difference = 0, size = 0, times = 0]) => repeat({ difference, size }, times));

describe("agreement with SciPy and statsmodels", () => {
  it.each(reference.wilson)("Wilson, $successes of $trials at $confidence", (row) => {
    expectClose(stats.wilsonInterval(row.successes, row.trials, row), row.interval);
  });

  it.each(reference.mcnemar)("McNemar, $fixed to $broken", (row) => {
    expectClose([defined(stats.mcnemar(row)).pValue], [row.twoSided]);
  });

  it.each(reference.mcnemar.filter((row) => row.fixed < 1e5))("pairedTest's p-value, $fixed to $broken", (row) => {
    expectClose([stats.pairedTest(rows(row.fixed, row.broken, 7)).pValue], [row.oneSided]);
  });

  it.each(reference.welch)("Welch, t = $t at $confidence", (row) => {
    const result = defined(stats.welchTest(valuesOf(row.baseline), valuesOf(row.candidate), row));
    expectClose(
      [result.t, result.degreesOfFreedom, result.pValue, ...result.interval],
      [row.t, row.degreesOfFreedom, row.pValue, ...row.interval],
    );
  });

  it.each(reference.two_proportions)("two proportions, z = $z at $confidence", (row) => {
    const result = defined(stats.twoProportionTest(row.baseline, row.candidate, row));
    expectClose([result.z, result.pValue, ...result.interval], [row.z, row.pValue, ...row.interval]);
  });

  it.each(reference.holm)("Holm, case %#", (row) => {
    expectClose(stats.holm(row.pValues), row.adjusted);
  });

  it.each(reference.kappa)("kappa of $kappa", ({ table, kappa }) => {
    const first = table.flatMap((counts, label) => counts.flatMap((count) => repeat(label, count)));
    const second = table.flatMap((counts) => counts.flatMap((count, label) => repeat(label, count)));
    expectClose([defined(stats.cohensKappa(first, second)).kappa], [kappa]);
  });

  it.each(reference.bootstrap)("bootstrap within its sampling error, case %#", ({ units, lower, upper }) => {
    const { interval } = defined(stats.pairedBootstrap(unitsOf(units), { random: seededRandom(1) }));
    for (const [end, [least, most]] of [lower, upper].entries()) {
      expect(interval[end]).toBeGreaterThan(Number(least) - 1e-12);
      expect(interval[end]).toBeLessThan(Number(most) + 1e-12);
    }
  });
});

describe("pairedTest's interval", () => {
  it.each(reference.gaffke)("matches draws from its definition, case %#", ({ units, interval }) => {
    expectNear(stats.pairedTest(unitsOf(units)).interval, interval, 0.005);
  });

  it.each(reference.clopper_pearson)("is Clopper-Pearson's without ties, $fixed to $broken at $alpha", (row) => {
    expectNear(stats.pairedTest(rows(row.fixed, row.broken), row).interval, row.interval, 0.01);
  });
});

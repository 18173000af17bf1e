// Error rates and power of pairedTest on simulated scores. The argument is the number of trials per cell.
import { type Random, seededRandom } from "@x/core";
import { type PairedUnit, pairedTest, rowsNeeded } from "@x/stats";
import { evidenceAbove, mirrored, tally } from "../../packages/stats/src/gaffke.js";
import { normalTail } from "../../packages/stats/src/math/normal.js";

interface Population {
  readonly lift: number;
  readonly draw: (random: Random) => PairedUnit;
}

type Outcome = readonly [chance: number, difference: number, size?: number];

function mixture(...outcomes: Outcome[]): Population {
  const units = outcomes.map(([chance, difference, size = 1]) => ({ chance, difference, size }));
  const mean = (field: keyof PairedUnit) => units.reduce((sum, unit) => sum + unit.chance * unit[field], 0);
  return {
    // Rounded, so that a true lift of 0 is not a hair to one side of it.
    lift: Number((mean("difference") / mean("size")).toFixed(12)),
    draw(random) {
      let left = random();
      for (const unit of units) {
        left -= unit.chance;
        if (left < 0) return unit;
      }
      throw new Error("The chances of a mixture must add up to 1.");
    },
  };
}

const fixesAndBreaks = (fixed: number, broken: number) => mixture([fixed, 1], [broken, -1], [1 - fixed - broken, 0]);

const populations: Record<string, Population> = {
  "0/1, 25% fixed, 25% broken": fixesAndBreaks(0.25, 0.25),
  "0/1, 50% fixed, 50% broken": fixesAndBreaks(0.5, 0.5),
  "0/1, 20% fixed, 5% broken": fixesAndBreaks(0.2, 0.05),
  "0/1, 2% broken": fixesAndBreaks(0, 0.02),
  "+0.02 on most rows, -0.98 on 2%": mixture([0.98, 0.02], [0.02, -0.98]),
  "skewed fractions": { lift: 1 / 9 - 1 / 2, draw: (random) => ({ difference: random() ** 8 - random(), size: 1 }) },
  "10% of rows in triplicate": mixture([0.225, 1], [0.225, -1], [0.45, 0], [0.05, 3, 3], [0.05, -3, 3]),
  "5% of units have 20 rows": mixture([0.2, 1], [0.2, -1], [0.55, 0], [0.025, 20, 20], [0.025, -20, 20]),
  "only rare 20-row units break": mixture([0.2, 1], [0.79, 0], [0.01, -20, 20]),
};

const trials = Number(process.argv[2] ?? 40_000);
if (!Number.isInteger(trials) || trials < 100) throw new Error("Give the number of trials per cell, 100 or more.");
const sizes = [5, 20, 50, 200, 1000];
const alphas = [0.025, 0.001, 0.0001];
const sample = ({ draw }: Population, units: number, random: Random) =>
  Array.from({ length: units }, () => draw(random));
const percent = (share: number) => `${(100 * share).toFixed(3)}%`;

/** For each alpha, how often the interval misses the true lift on its worse side. */
function missRates(population: Population, units: number, random: Random): number[] {
  const { lift } = population;
  const misses = alphas.map((alpha) => ({ alpha, above: 0, below: 0 }));
  for (let trial = 0; trial < trials; trial++) {
    const drawn = sample(population, units, random);
    const tallies = tally(drawn);
    // An end can miss only where Gaffke's test all but rejects the true lift, which is far cheaper to ask.
    const pValue = normalTail(Math.max(evidenceAbove(tallies)(lift), evidenceAbove(mirrored(tallies))(-lift)));
    for (const count of misses.filter(({ alpha }) => pValue <= 1.25 * alpha)) {
      const [lower, upper] = pairedTest(drawn, { alpha: count.alpha }).interval;
      if (lower > lift) count.above++;
      if (upper < lift) count.below++;
    }
  }
  return misses.map(({ above, below }) => Math.max(above, below) / trials);
}

function power(population: Population, units: number, alpha: number): string {
  const random = seededRandom(`power ${units}`);
  const runs = Math.ceil(trials / 10);
  let proofs = 0;
  for (let run = 0; run < runs; run++) {
    if (pairedTest(sample(population, units, random), { alpha }).interval[0] > 0) proofs++;
  }
  return `${((100 * proofs) / runs).toFixed(1)}%`;
}

console.log(`Misses on the worse side at alpha ${alphas.join(" / ")}, in ${trials} trials`);
for (const [name, population] of Object.entries(populations)) {
  console.log(name);
  for (const units of sizes) {
    const rates = missRates(population, units, seededRandom(`${name} ${units}`));
    console.log(`  ${String(units).padStart(4)} units: ${rates.map(percent).join(" / ")}`);
  }
}

console.log(`\nPower on 200 rows, 20% fixed and 5% broken: ${power(fixesAndBreaks(0.2, 0.05), 200, 0.025)}`);
console.log("Power at the size that rowsNeeded gives for 80%");
for (const [population, disagreement] of [
  [fixesAndBreaks(0.2, 0.05), 0.25],
  [fixesAndBreaks(0.15, 0.1), 0.25],
  [fixesAndBreaks(0.05, 0), 0.05],
  [mixture([0.5, 0.15], [0.5, -0.05]), 0.0125],
] as const) {
  for (const alpha of [0.025, 0.001]) {
    const rows = rowsNeeded({ lift: population.lift, disagreement, alpha });
    const setting = `lift ${population.lift.toFixed(2)}, disagreement ${disagreement}, alpha ${alpha}`;
    console.log(`  ${setting}: ${power(population, rows, alpha)} on ${rows} rows`);
  }
}

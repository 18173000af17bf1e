// How often the check of slices holds back a candidate that is no worse on any, and how often it catches one that
// ruins a slice of 15 rows. The scores are simulated. Usage: slices.ts [runs]
import { seededRandom } from "@x/core";
import { compareEvaluations, rowsOf, tableOf } from "@x/evaluator";

const runs = Number(process.argv[2] ?? 1000);
const ruinedRows = 15;

/** The chances that a row is right for both prompts, for the baseline alone, and for the candidate alone. */
type Mix = readonly [both: number, broken: number, fixed: number];
const mixes: Record<string, Mix> = {
  "equal, 10% of rows change": [0.75, 0.05, 0.05],
  "equal, half of the rows change": [0.25, 0.25, 0.25],
  "20% fixed and 5% broken": [0.6, 0.05, 0.2],
};

/** The share of runs in which `isHit` holds for a harmed slice. The first slice is the one that can be ruined. */
function rate(slices: number, size: number, others: Mix, first: Mix, isHit: (value: string) => boolean): string {
  const records = Array.from({ length: ruinedRows + (slices - 1) * size }, (_, n) => ({
    n,
    expected: `label ${n < ruinedRows ? 0 : 1 + (n % (slices - 1))}`,
  }));
  const rows = rowsOf(tableOf(records), { variables: ["n"] });
  let hits = 0;
  for (let seed = 0; seed < runs; seed++) {
    const random = seededRandom(JSON.stringify([slices, size, others, first, seed]));
    const scores = rows.map((row, at) => {
      const [[both, broken, fixed], draw] = [at < ruinedRows ? first : others, random()];
      const isFixed = draw >= both + broken && draw < both + broken + fixed;
      return { row, baseline: Number(draw < both + broken), candidate: Number(draw < both || isFixed) };
    });
    const side = (name: "baseline" | "candidate") => ({
      results: scores.map((each) => ({ row: each.row, score: each[name] })),
    });
    if (compareEvaluations(side("baseline"), side("candidate")).harmed.some(({ value }) => isHit(value))) hits++;
  }
  return `${((100 * hits) / runs).toFixed(1)}%`;
}

for (const [slices, size] of [
  [5, 100],
  [77, 15],
] as const) {
  for (const [name, mix] of Object.entries(mixes)) {
    const caught = (before: number) => rate(slices, size, mix, [0, before, 0], (value) => value === "label 0");
    const heldBack = rate(slices, size, mix, mix, () => true);
    console.log(
      `${slices} slices, ${name}: held back ${heldBack}; caught from 100% ${caught(1)}, from 80% ${caught(0.8)}`,
    );
  }
}

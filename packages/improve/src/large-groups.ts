import { counted, percent, WhetstoneError } from "@x/core";
import { type Comparison, type Row, unitOf } from "@x/evaluator";

/** Beyond this, only a gain of over fifty points could outweigh what the large groups might lose. */
const mostUnrepresented = 1 / 3;
const fewestRows = 10;

interface Parts {
  /** The rows of every part. */
  readonly all: readonly Row[];
  readonly holdout: readonly Row[];
  /** As much of the holdout as the budget pays for. */
  readonly proof: readonly Row[];
  readonly holdoutGiven: boolean;
}

/**
 * The share of the rows that the proof cannot speak for: those of groups over twice as large as any that it has.
 * Its test allows for unseen groups like its own, but one far larger group can outweigh them all.
 */
export function unrepresentedShare({ all, holdout, proof, holdoutGiven }: Parts, warn: (text: string) => void): number {
  if (proof.every((row) => row.group === undefined)) return 0;
  const largestInProof = sizesOf(proof).reduce((most, { size }) => Math.max(most, size), 0);
  // A holdout that was collected by itself may well have fewer rows in each group than the data.
  const smallestShare = holdoutGiven ? 0.1 : 0.02;
  const least = Math.max((2 * largestInProof * holdout.length) / proof.length, smallestShare * all.length, fewestRows);
  const large = sizesOf(all)
    .filter(({ size }) => size > least)
    .sort((a, b) => b.size - a.size);
  const share = large.reduce((sum, { size }) => sum + size, 0) / all.length;
  if (!large[0]) return 0;

  const problem = `${percent(share)} of the rows are in ${counted(large.length, "group")} far larger than any in the holdout`;
  const hint = "Keep fewer rows of the largest groups, or improve on the rows of such a group by themselves.";
  if (share > mostUnrepresented) {
    throw new WhetstoneError(
      "TOO_FEW_ROWS",
      `${problem}, so a verdict would not hold for them. This row is of the largest.`,
      {
        place: large[0].first.place,
        hint,
      },
    );
  }
  warn(`${problem}, so the interval is widened by all that they could gain or lose. ${hint}`);
  return share;
}

/** The comparison for all rows, where the lift on a `share` of them may be anything. */
export function allowingFor(share: number, comparison: Comparison): Comparison {
  if (share === 0) return comparison;
  const lower = (1 - share) * comparison.interval[0] - share;
  const upper = (1 - share) * comparison.interval[1] + share;
  return {
    ...comparison,
    interval: [lower, upper],
    verdict: lower > 0 || upper < 0 || comparison.verdict === "mixed" ? comparison.verdict : "not-proven",
    noWorse: comparison.noWorse && lower > -comparison.margin,
    moreRows: undefined,
  };
}

/** How many groups of one size would be as much evidence as these rows are. */
export function effectiveUnits(rows: readonly Row[]): number {
  return Math.round(rows.length ** 2 / sizesOf(rows).reduce((sum, { size }) => sum + size ** 2, 0));
}

function sizesOf(rows: readonly Row[]): { first: Row; size: number }[] {
  const groups = new Map<string, { first: Row; size: number }>();
  for (const row of rows) {
    const name = unitOf(row);
    const { first = row, size = 0 } = groups.get(name) ?? {};
    groups.set(name, { first, size: size + 1 });
  }
  return [...groups.values()];
}

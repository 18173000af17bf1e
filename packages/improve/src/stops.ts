import { hashOf } from "@x/core";
import { type Row, unitOf } from "@x/evaluator";

/** A place in the holdout at which the proof may end. */
export interface Stop {
  /** How many of the rows come before it. */
  readonly rows: number;
  /** Its share of the chance of a false verdict. All shares sum to 1, so the interval holds at whichever stop ends it. */
  readonly share: number;
}

/** The early stops take about a quarter between them, which costs the last one under five points of power. */
const early: readonly Stop[] = [
  { rows: 20, share: 0.02 },
  { rows: 40, share: 0.02 },
  { rows: 80, share: 0.04 },
  { rows: 120, share: 0.08 },
  { rows: 200, share: 0.05 },
  { rows: 500, share: 0.02 },
  { rows: 1500, share: 0.02 },
];

/** The rows in a fixed random order that keeps related ones together, and the stops among them. */
export function sequenceOf(holdout: readonly Row[]): { rows: Row[]; stops: Stop[] } {
  const byUnit = new Map<string, Row[]>();
  for (const row of holdout) if (!byUnit.get(unitOf(row))?.push(row)) byUnit.set(unitOf(row), [row]);
  const ranked = [...byUnit].map(([unit, rows]) => ({ rank: hashOf(["proof", unit]), rows }));
  const units = ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ rows }) => rows);
  const largest = units.reduce((most, { length }) => Math.max(most, length), 0);

  const stops: Stop[] = [];
  let [rows, largestSoFar] = [0, 0];
  for (const [at, { length }] of units.entries()) {
    [rows, largestSoFar] = [rows + length, Math.max(largestSoFar, length)];
    const share = early.find((stop) => stop.rows === at + 1)?.share;
    // The test cannot allow for groups far larger than it has seen, and a stop near the end would save too little.
    if (share && 2 * largestSoFar >= largest && rows <= 0.8 * holdout.length) stops.push({ rows, share });
  }
  return { rows: units.flat(), stops: [...stops, { rows, share: stops.reduce((left, { share }) => left - share, 1) }] };
}

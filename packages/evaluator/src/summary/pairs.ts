import { WhetstoneError } from "@x/core";
import type { Row } from "../row.js";
import type { RowResult } from "../row-result.js";
import { isScored, type Scored } from "./units.js";

/** One row's results on the two sides of a comparison. */
export interface RowPair<Result = RowResult> {
  readonly row: Row;
  readonly baseline: Result;
  readonly candidate: Result;
}

export function pairUp(before: readonly RowResult[], after: readonly RowResult[]): RowPair[] {
  if (before.length !== after.length) throw differentRows();
  return before.map((baseline, at) => {
    const candidate = after[at];
    if (candidate?.row.key !== baseline.row.key) throw differentRows();
    return { row: baseline.row, baseline, candidate };
  });
}

export function bothScored(pair: RowPair): pair is RowPair<Scored> {
  return isScored(pair.baseline) && isScored(pair.candidate);
}

export function gainOf({ baseline, candidate }: RowPair<Scored>): number {
  return candidate.score - baseline.score;
}

function differentRows(): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", "Two evaluations can be compared only on the same rows, in one order.");
}

import { WhetstoneError } from "@x/core";
import { type Interval, pairedTest, rowsNeeded } from "@x/stats";
import type { Evaluation } from "./evaluate.js";
import { type Row, unitOf } from "./row.js";

export type Verdict = "better" | "worse" | "not-proven";

/** A row on which the two prompts scored differently. */
export interface ChangedRow {
  readonly row: Row;
  readonly baseline: string;
  readonly candidate: string;
}

export interface Comparison {
  readonly verdict: Verdict;
  /** Mean scores on the rows that both prompts answered. */
  readonly baseline: number;
  readonly candidate: number;
  readonly lift: number;
  /** The interval of the lift that the verdict was read from. */
  readonly interval: Interval;
  readonly confidence: number;
  readonly rows: number;
  /** Rows on which either side failed. They count for neither. */
  readonly errors: number;
  /** Why no verdict could be given. It then reads `not-proven`. */
  readonly withheld?: string;
  /** With `not-proven`: about how many more rows would settle a lift of this size. Absent when the lift is 0. */
  readonly moreRows?: number;
  readonly fixed: readonly ChangedRow[];
  readonly broken: readonly ChangedRow[];
}

export interface CompareOptions {
  /** The accepted chance of a false `better`. Default: 0.025, which gives a 95% interval. */
  readonly alpha?: number;
}

/** Failures are rarely random, so past this share the remaining rows are no fair sample. */
const mostErrors = 0.1;

/** Pairs two evaluations of the same rows and says whether the difference is more than chance. */
export function compareEvaluations(
  baseline: Evaluation,
  candidate: Evaluation,
  options: CompareOptions = {},
): Comparison {
  const { alpha = 0.025 } = options;
  const units = new Map<string, { difference: number; size: number }>();
  const fixed: ChangedRow[] = [];
  const broken: ChangedRow[] = [];
  const total = { paired: 0, baseline: 0, candidate: 0 };

  if (baseline.rows !== candidate.rows) throw differentRows();
  baseline.results.forEach((before, at) => {
    const after = candidate.results[at];
    if (after?.row.key !== before.row.key) throw differentRows();
    if (before.score === undefined || after.score === undefined) return;
    const difference = after.score - before.score;
    const unit = units.get(unitOf(before.row)) ?? { difference: 0, size: 0 };
    units.set(unitOf(before.row), { difference: unit.difference + difference, size: unit.size + 1 });
    total.paired++;
    total.baseline += before.score;
    total.candidate += after.score;
    if (difference === 0) return;
    (difference > 0 ? fixed : broken).push({
      row: before.row,
      baseline: before.output ?? "",
      candidate: after.output ?? "",
    });
  });

  const { rows } = baseline;
  const errors = rows - total.paired;
  const firstError = [...baseline.results, ...candidate.results].find((result) => result.error)?.error;
  const failed = `${errors} of ${rows} rows failed. The first error: ${firstError?.message}`;
  if (total.paired === 0) throw new WhetstoneError("TOO_MANY_ERRORS", failed);

  const { lift, interval } = pairedTest([...units.values()], { alpha });
  const withheld = errors > mostErrors * rows ? failed : undefined;
  const verdict = withheld ? "not-proven" : verdictOf(interval);
  let moreRows: number | undefined;
  if (verdict === "not-proven" && !withheld && Math.abs(lift) > 1e-9) {
    const disagreement =
      [...units.values()].reduce((sum, unit) => sum + (unit.difference / unit.size) ** 2, 0) / units.size;
    const needed = rowsNeeded({ lift, disagreement: Math.max(disagreement, lift ** 2), alpha });
    // Whatever the formula says, these rows have just failed to settle it.
    moreRows = Math.ceil(Math.max(needed / units.size - 1, 0.25) * total.paired);
  }
  return {
    verdict,
    baseline: total.baseline / total.paired,
    candidate: total.candidate / total.paired,
    lift,
    interval,
    confidence: 1 - 2 * alpha,
    rows,
    errors,
    withheld,
    moreRows,
    fixed,
    broken,
  };
}

function verdictOf([lower, upper]: Interval): Verdict {
  if (lower > 0) return "better";
  return upper < 0 ? "worse" : "not-proven";
}

function differentRows(): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", "Two evaluations can be compared only on the same rows, in one order.");
}

import { type Outcomes, tooManyErrors, WhetstoneError } from "@x/core";
import { type Interval, mean, type PairedUnit, rowsNeeded } from "@x/stats";
import type { Evaluation } from "./evaluate.js";
import type { Row } from "./row.js";
import type { RowResult } from "./row-result.js";
import { exactMatch } from "./scorers/exact.js";
import type { Scorer } from "./scorers/scorer.js";
import { asSet } from "./scorers/scorer-set.js";
import { doubtAbout } from "./summary/doubt.js";
import { type HarmedSlice, harmedScores, harmedSlices } from "./summary/harm.js";
import type { LabelScores } from "./summary/label-scores.js";
import { labelScoresOf } from "./summary/label-scores.js";
import type { NamedLift, Naming } from "./summary/named-scores.js";
import { liftsOf, namingOf } from "./summary/named-scores.js";
import { outcomesOf } from "./summary/outcomes.js";
import { bothScored, gainOf, pairUp, type RowPair } from "./summary/pairs.js";
import { type PerRow, perRowOf } from "./summary/per-row.js";
import { type Breakdown, type LiftSlice, liftsBy, requireColumn } from "./summary/slices.js";
import { unitsOf } from "./summary/units.js";

/** `mixed` means that the candidate is proven worse on a slice of the rows or on a score to keep, though not on the whole. */
export type Verdict = "better" | "worse" | "mixed" | "not-proven";

/** A row on which the two prompts scored differently. A side that failed with no text has its cause in brackets. */
export interface ChangedRow {
  readonly row: Row;
  readonly baseline: string;
  readonly candidate: string;
}

export interface Comparison extends Naming {
  readonly verdict: Verdict;
  /** Whether the candidate is proven to lose less than `margin`: the whole interval lies above `-margin`, and no slice is harmed. */
  readonly noWorse: boolean;
  readonly margin: number;
  /** Mean scores on the rows that have a score on both sides. */
  readonly baseline: number;
  readonly candidate: number;
  readonly lift: number;
  /** The interval that the verdict was read from. Its lower end allows for the worst on rows that one side lost. */
  readonly interval: Interval;
  readonly confidence: number;
  /**
   * Present where a sequential proof ended before the last `of` its rows. Luck helps a proof to end, so the candidate's
   * means may flatter it. `candidateAtLeast` has a bound for each score that holds whatever the stop.
   */
  readonly stoppedEarly?: { readonly of: number; readonly candidateAtLeast: Readonly<Record<string, number>> };
  /** Every score by its name, the deciding one among them. */
  readonly scores: Readonly<Record<string, NamedLift>>;
  /** Present when the answers are labels. */
  readonly labels?: { readonly baseline: LabelScores; readonly candidate: LabelScores };
  readonly rows: number;
  /** Rows on which the provider, the scorer or the task failed, on either side. They count for neither. */
  readonly errors: number;
  readonly outcomes: { readonly baseline: Outcomes; readonly candidate: Outcomes };
  /** Why the scores may say nothing about the prompts. Nothing is proven then, and no gate passes. */
  readonly doubt?: string;
  /** Present where the deciding score is a model's grade, which people may not share. */
  readonly gradedByModel?: true;
  /** Why no verdict could be given. It then reads `not-proven`. */
  readonly withheld?: string;
  /**
   * With `not-proven`: about how many more rows would settle a lift of this size. Absent when the lift is 0.
   * With a margin: about how many more would prove `noWorse`. Absent when it holds, or the loss is past the margin.
   */
  readonly moreRows?: number;
  readonly perRow: { readonly baseline: PerRow; readonly candidate: PerRow };
  /** The slices on which the candidate is proven worse, allowing for how many were tested. */
  readonly harmed: readonly HarmedSlice[];
  /** One for each column of the option `by`. */
  readonly breakdowns: readonly Breakdown<LiftSlice>[];
  /** The first of them. */
  readonly by?: Breakdown<LiftSlice>;
  readonly fixed: readonly ChangedRow[];
  readonly broken: readonly ChangedRow[];
  readonly pairs: readonly RowPair[];
}

export interface CompareOptions {
  /** The accepted chance of a false `better`. Default: 0.025, which gives a 95% interval. */
  readonly alpha?: number;
  /** The loss of score that would be acceptable: 0.02 is two points. Default: 0. */
  readonly margin?: number;
  /** Columns whose values are each given a lift, and checked for a loss as labels are. */
  readonly by?: string | readonly string[];
  /** What scored the rows, which names the scores. Default: `exactMatch()`. */
  readonly scorer?: Scorer;
  /** Scores that must not get worse. If one is proven to, the verdict is `mixed`. */
  readonly keep?: readonly string[];
}

/** Pairs two evaluations of the same rows and says whether the difference is more than chance. */
export function compareEvaluations(
  baseline: Pick<Evaluation, "results">,
  candidate: Pick<Evaluation, "results">,
  { alpha = 0.025, margin = 0, by, keep = [], scorer = exactMatch() }: CompareOptions = {},
): Comparison {
  checkMargin(margin);
  const pairs = pairUp(baseline.results, candidate.results);
  const scored = pairs.filter(bothScored);
  const rows = pairs.length;
  const errors = rows - scored.length;
  const firstError = [...baseline.results, ...candidate.results].find((result) => result.error)?.error;
  const failed = `${errors} of ${rows} rows failed. The first error: ${firstError?.message}`;
  if (scored.length === 0) throw new WhetstoneError("TOO_MANY_ERRORS", failed);

  const units = unitsOf(scored, gainOf);
  const naming = namingOf(asSet(scorer));
  const scores = liftsOf(pairs, naming, alpha);
  const { lift, interval } = scores[naming.primary] as NamedLift;
  const doubt = doubtAbout(baseline.results, candidate.results);
  const withheld = tooManyErrors({ errors, rows }) ? failed : undefined;
  const columns = columnsOf(
    pairs.map((pair) => pair.row),
    by,
  );
  const harmed = doubt ? [] : [...harmedScores(pairs, keep), ...harmedSlices(pairs, columns)];
  const verdict = withheld || doubt ? "not-proven" : verdictOf(interval, harmed);
  const noWorse = !withheld && !doubt && harmed.length === 0 && interval[0] > -margin;
  const isUnsettled = margin > 0 ? !noWorse && lift + margin > 1e-9 : verdict === "not-proven" && Math.abs(lift) > 1e-9;
  const open = isUnsettled && harmed.length === 0;
  const [before, after] = [scored.map((pair) => pair.baseline), scored.map((pair) => pair.candidate)];
  const changed = (sign: number) =>
    scored
      .filter((pair) => Math.sign(gainOf(pair)) === sign)
      .map((pair) => ({ row: pair.row, baseline: textOf(pair.baseline), candidate: textOf(pair.candidate) }));
  const labels = [before, after].map(labelScoresOf);
  const breakdowns = columns.map((column) => liftsBy(pairs, column));
  return {
    verdict,
    noWorse,
    margin,
    baseline: mean(before.map((result) => result.score)),
    candidate: mean(after.map((result) => result.score)),
    lift,
    interval,
    confidence: 1 - 2 * alpha,
    ...naming,
    scores,
    labels: labels[0] && labels[1] && { baseline: labels[0], candidate: labels[1] },
    rows,
    errors,
    outcomes: { baseline: outcomesOf(baseline.results), candidate: outcomesOf(candidate.results) },
    doubt,
    withheld,
    ...(asSet(scorer).deciding.calls ? { gradedByModel: true as const } : {}),
    moreRows:
      open && !withheld && !doubt ? Math.ceil(growthNeeded(units, { lift, margin, alpha }) * scored.length) : undefined,
    perRow: { baseline: perRowOf(before), candidate: perRowOf(after) },
    harmed,
    breakdowns,
    by: breakdowns[0],
    fixed: changed(1),
    broken: changed(-1),
    pairs,
  };
}

/** Throws where `compareEvaluations` would refuse these options for these rows, so that nothing is spent first. */
export function checkComparison({ margin = 0, by }: CompareOptions, rows: readonly Row[]): void {
  checkMargin(margin);
  columnsOf(rows, by);
}

function columnsOf(rows: readonly Row[], by: CompareOptions["by"] = []): string[] {
  return [...new Set([by].flat().map((name) => requireColumn(rows, name)))];
}

const textOf = ({ output, failure }: RowResult) => output || (failure ? `(${failure.cause})` : "");

function checkMargin(margin: number): void {
  if (typeof margin === "number" && margin >= 0 && margin < 1) return;
  throw new WhetstoneError("INVALID_ARGUMENT", `A margin must be from 0 to below 1, not ${margin}.`, {
    hint: "Two points of score are 0.02.",
  });
}

export function verdictOf([lower, upper]: Interval, harmed: readonly HarmedSlice[] = []): Verdict {
  if (upper < 0) return "worse";
  if (harmed.length > 0) return "mixed";
  return lower > 0 ? "better" : "not-proven";
}

/** By what share of itself the data must grow for the interval to clear `-margin`. */
function growthNeeded(
  units: readonly PairedUnit[],
  { lift, margin, alpha }: Record<"lift" | "margin" | "alpha", number>,
) {
  const variance = Math.max(0, mean(units.map((unit) => (unit.difference / unit.size) ** 2)) - lift ** 2);
  // A test against the margin is a test against 0 of differences that are shifted by it.
  const shifted = Math.min(1, lift + margin);
  const needed = rowsNeeded({ lift: shifted, disagreement: Math.min(1, variance + shifted ** 2), alpha });
  // Whatever the formula says, these rows have just failed to settle it.
  return Math.max(Math.min(needed, Number.MAX_SAFE_INTEGER) / units.length - 1, 0.25);
}

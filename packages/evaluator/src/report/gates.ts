import { percent, points, WhetstoneError } from "@x/core";
import type { Comparison } from "../compare.js";
import type { Evaluation } from "../evaluate.js";
import { tooManyErrors } from "../summary/errors.js";
import { bothScored } from "../summary/pairs.js";
import { harmText } from "./verdict.js";

export type Result = Evaluation | Comparison;

export interface GateResult {
  readonly condition: string;
  /** Why the gate failed. Absent when it passed. */
  readonly failure?: string;
}

export interface GateOptions {
  /** Whether the result will be a comparison. */
  readonly comparing: boolean;
  readonly margin?: number;
}

type Check<R> = (result: R) => string | false;

const onVerdicts = new Map<string, Check<Comparison>>([
  ["worse", ({ verdict, lift }) => verdict === "worse" && `The candidate is worse (${points(lift)} points).`],
  ["not-better", ({ verdict }) => verdict !== "better" && `The verdict is ${verdict}.`],
  [
    "not-within-margin",
    ({ noWorse, interval, margin }) =>
      !noWorse && `The lift may be as low as ${points(interval[0])} points; the margin allows ${points(-margin)}.`,
  ],
]);

/** Reads conditions such as `worse` and `below:0.9` at once, so that a bad one costs no call, and returns their test. */
export function createGates(conditions: readonly string[], options: GateOptions): (result: Result) => GateResult[] {
  const checks = conditions.map((condition) => ({ condition, check: checkFor(condition, options) }));
  return (result) =>
    checks.map(({ condition, check }) => ({ condition, failure: result.doubt ?? (check(result) || undefined) }));
}

function checkFor(condition: string, { comparing, margin }: GateOptions): Check<Result> {
  if (condition === "errors") return failedRows;
  const [, digits, sign] = /^below:(\d*\.?\d+)(%?)$/.exec(condition) ?? [];
  const threshold = Number(digits) / (sign ? 100 : 1);
  if (threshold <= 1) return (result) => shortfall(result, threshold) || harmIn(result);

  const onVerdict = comparing ? onVerdicts.get(condition) : undefined;
  if (!onVerdict) {
    const choices = [...(comparing ? onVerdicts.keys() : []), "errors", "below:SCORE (as in below:0.9 or below:90%)"];
    throw new WhetstoneError("INVALID_ARGUMENT", `This run cannot fail on ${JSON.stringify(condition)}.`, {
      hint: `Choose from: ${choices.join(", ")}.`,
    });
  }
  if (condition === "not-within-margin" && !margin) {
    throw new WhetstoneError("INVALID_ARGUMENT", '"not-within-margin" needs a margin above 0.', {
      hint: "Give one, as in --margin 0.02.",
    });
  }
  return (result) =>
    "verdict" in result && (result.withheld ? "The verdict is withheld." : harmIn(result) || onVerdict(result));
}

const harmIn = (result: Result) => "verdict" in result && result.verdict === "mixed" && harmText(result);

function failedRows(result: Result): string | false {
  // A baseline's own failures are not the candidate's, which may be the very change that mends them.
  const results = "pairs" in result ? result.pairs.filter(bothScored).map((pair) => pair.candidate) : result.results;
  const failed = result.errors + results.filter(({ failure }) => failure).length;
  return failed > 0 && `${failed} of ${result.rows} rows failed.`;
}

function shortfall(result: Result, threshold: number): string | false {
  const score = "verdict" in result ? result.candidate : result.score;
  // The slack is for rounding in a sum of fractional scores.
  if (score < threshold - 1e-12) return `The score is ${percent(score)}, below ${percent(threshold)}.`;
  return tooManyErrors(result) && `${result.errors} of ${result.rows} rows failed, so the score proves nothing.`;
}

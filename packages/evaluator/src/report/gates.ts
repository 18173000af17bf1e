import { percent, points, tooManyErrors, WhetstoneError } from "@x/core";
import type { Comparison } from "../compare.js";
import { verdictOf } from "../compare.js";
import type { Evaluation } from "../evaluate.js";
import { answersOf } from "../row-result.js";
import { labelMeasures } from "../summary/label-scores.js";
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

/** What a condition on a verdict reads: the deciding score of a comparison, or any other. */
type Lift = Pick<Comparison, "verdict" | "lift" | "interval">;

const onLifts = new Map<string, (figures: Lift, margin: number) => string | false>([
  ["worse", ({ verdict, lift }) => verdict === "worse" && `The candidate is worse (${points(lift)} points).`],
  ["not-better", ({ verdict }) => verdict !== "better" && `The verdict is ${verdict}.`],
  [
    "not-within-margin",
    ({ interval }, margin) =>
      interval[0] <= -margin &&
      `The lift may be as low as ${points(interval[0])} points; the margin allows ${points(-margin)}.`,
  ],
]);

export interface Gates {
  (result: Result): GateResult[];
  /** The scores that the conditions name. */
  readonly names: readonly string[];
}

/** Whether a condition needs two prompts. */
export const isOnVerdict = (condition: string) => onLifts.has(partsOf(condition).test);

function partsOf(condition: string): { name?: string; test: string } {
  const at = condition.lastIndexOf("=");
  return at < 0 ? { test: condition } : { name: condition.slice(0, at).trim(), test: condition.slice(at + 1).trim() };
}

/**
 * Reads conditions such as `worse`, `below:0.9` and `fields.total=below:0.9` at once, so that a bad one costs no call,
 * and returns their test. A condition with no name holds for each scorer; `not-better` is about the verdict alone.
 */
export function createGates(conditions: readonly string[], options: GateOptions): Gates {
  const checks = conditions.map((condition) => ({ condition, check: checkFor(condition, options) }));
  const test = (result: Result) =>
    checks.map(({ condition, check }) => ({ condition, failure: result.doubt ?? (check(result) || undefined) }));
  return Object.assign(test, { names: conditions.flatMap((condition) => partsOf(condition).name ?? []) });
}

function checkFor(condition: string, { comparing, margin }: GateOptions): (result: Result) => string | false {
  if (condition === "errors") return failedRows;
  const { name, test } = partsOf(condition);
  const forEach = (result: Result, check: (name: string) => string | false) => {
    const names = name
      ? [name]
      : test === "not-better"
        ? [result.primary]
        : [...new Set([...result.scorers, result.primary])];
    const failures = names.map((each) => [each, check(each)]).filter(([, failure]) => failure);
    return failures.map(([each, failure]) => (name || names.length > 1 ? `${each}: ${failure}` : failure)).join(" ");
  };

  const [, digits, sign] = /^below:(\d*\.?\d+)(%?)$/.exec(test) ?? [];
  const threshold = Number(digits) / (sign ? 100 : 1);
  if (threshold <= 1 && name !== "") {
    return (result) =>
      forEach(result, (each) => shortfall(result, each, threshold)) || lostRows(result) || harmIn(result);
  }

  const onLift = comparing && name !== "" ? onLifts.get(test) : undefined;
  if (!onLift) {
    const choices = [...(comparing ? onLifts.keys() : []), "errors", "below:SCORE (as in below:0.9 or below:90%)"];
    throw new WhetstoneError("INVALID_ARGUMENT", `This run cannot fail on ${JSON.stringify(condition)}.`, {
      hint: `Choose from: ${choices.join(", ")}. For one score, put its name and = first, as in fields.total=below:0.9.`,
    });
  }
  if (test === "not-within-margin" && !margin) {
    throw new WhetstoneError("INVALID_ARGUMENT", '"not-within-margin" needs a margin above 0.', {
      hint: "Give one, as in --margin 0.02.",
    });
  }
  return (result) => {
    if (!("verdict" in result)) return false;
    if (result.withheld) return "The verdict is withheld.";
    return (
      harmIn(result) ||
      forEach(result, (each) => {
        const named = result.scores[each];
        const figures = each === result.primary ? result : named && { ...named, verdict: verdictOf(named.interval) };
        return figures ? onLift(figures, result.margin) : noScore;
      })
    );
  };
}

const noScore = "No row has this score.";

const harmIn = (result: Result) => "verdict" in result && result.verdict === "mixed" && harmText(result);

function failedRows(result: Result): string | false {
  // A baseline's own failures are not the candidate's, which may be the very change that mends them.
  const results = "pairs" in result ? result.pairs.filter(bothScored).map((pair) => pair.candidate) : result.results;
  const failed = result.errors + results.filter((each) => answersOf([each]).some(({ failure }) => failure)).length;
  return failed > 0 && `${failed} of ${result.rows} rows failed.`;
}

function shortfall(result: Result, name: string, threshold: number): string | false {
  if ("verdict" in result && result.stoppedEarly) {
    const least = result.stoppedEarly.candidateAtLeast[name] ?? 0;
    return (
      least < threshold &&
      `The proof stopped early, and the score may be as low as ${percent(least)}, below ${percent(threshold)}.`
    );
  }
  const labels = "verdict" in result ? result.labels?.candidate : result.labels;
  const measure = labelMeasures.find((each) => each === name);
  const named = "verdict" in result ? result.scores[name]?.candidate : result.scores[name]?.score;
  const score = named ?? (measure && labels?.[measure].score);
  if (score === undefined) return noScore;
  // The slack is for rounding in a sum of fractional scores.
  return score < threshold - 1e-12 && `The score is ${percent(score)}, below ${percent(threshold)}.`;
}

function lostRows(result: Result): string | false {
  return tooManyErrors(result) && `${result.errors} of ${result.rows} rows failed, so the score proves nothing.`;
}

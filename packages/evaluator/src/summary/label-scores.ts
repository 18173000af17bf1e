import { type Interval, mean, sum, wilsonInterval } from "@x/stats";
import { unitOf } from "../row.js";
import type { RowResult } from "../row-result.js";
import { labelledAnswers } from "./confusion.js";

interface Figure {
  readonly score: number;
  /** About 95%. */
  readonly interval: Interval;
}

export const labelMeasures = ["precision", "recall", "macro-f1"] as const;

/** Each measure is a mean over the labels, in which a rare one weighs as much as a common one. */
export interface LabelScores extends Readonly<Record<(typeof labelMeasures)[number], Figure>> {
  /** The most frequent first. */
  readonly byLabel: readonly {
    readonly label: string;
    readonly precision: Figure;
    readonly recall: Figure;
    readonly f1: Figure;
  }[];
}

/** For one label: the answers that are rightly it, those that are it, and those that should be. */
type Counts = readonly [right: number, given: number, wanted: number];

/** Each measure as a share: so many out of so many. A label that is never given has a precision of 0. */
const shares = {
  precision: ([right, given]: Counts) => [right, given] as const,
  recall: ([right, , wanted]: Counts) => [right, wanted] as const,
  f1: ([right, given, wanted]: Counts) => [right, (given + wanted) / 2] as const,
};

/** `undefined` unless the rows' answers are labels. */
export function labelScoresOf(results: readonly RowResult[]): LabelScores | undefined {
  const { labels, answers } = labelledAnswers(results) ?? {};
  if (!labels || !answers) return undefined;

  // Related rows are one unit of evidence, and most units look alike, so each kind of unit is worked out once.
  const units = new Map<string, string>();
  for (const { row, expected, answered } of answers)
    units.set(unitOf(row), `${units.get(unitOf(row)) ?? ""}${expected},${answered};`);
  const kinds = new Map<string, number>();
  for (const kind of units.values()) kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
  const tallies = [...kinds].map(([kind, times]) => ({ times, counts: countsOf(kind, labels.length) }));
  const totals = labels.map((): [number, number, number] => [0, 0, 0]);
  for (const { times, counts } of tallies)
    for (const [label, own] of counts) totals[label] = added(totals[label], own, times);

  function figureOf(share: (counts: Counts) => readonly [number, number], chosen: readonly number[]): Figure {
    const weight = 1 / chosen.length;
    const parts = new Map(chosen.map((label) => [label, share(totals[label] ?? [0, 0, 0])]));
    const score = mean([...parts.values()].map(([part, whole]) => (whole > 0 ? part / whole : 0)));
    // How far each unit pulls the score gives its variance, and that gives the number of coin flips that it is worth.
    let variance = 0;
    for (const { times, counts } of tallies) {
      let pull = 0;
      for (const [label, own] of counts) {
        const [part = 0, whole = 0] = parts.get(label) ?? [];
        if (whole > 0) pull += (weight * (share(own)[0] - (part / whole) * share(own)[1])) / whole;
      }
      variance += times * pull ** 2;
    }
    // With few rows of a label, all may agree by luck, so it is never worth more than its own rows.
    const perAnswer = units.size / (answers?.length ?? 1);
    const most = perAnswer / sum([...parts.values()].map(([, whole]) => weight ** 2 / Math.max(whole, 1)));
    const trials = Math.max(1, Math.round(variance > 0 ? Math.min(most, (score * (1 - score)) / variance) : most));
    const [lower, upper] = [
      wilsonInterval(Math.floor(score * trials), trials)[0],
      wilsonInterval(Math.ceil(score * trials), trials)[1],
    ];
    return { score, interval: [lower, upper] };
  }

  const all = labels.map((_, at) => at);
  return {
    precision: figureOf(shares.precision, all),
    recall: figureOf(shares.recall, all),
    "macro-f1": figureOf(shares.f1, all),
    byLabel: labels.map((label, at) => ({
      label,
      precision: figureOf(shares.precision, [at]),
      recall: figureOf(shares.recall, [at]),
      f1: figureOf(shares.f1, [at]),
    })),
  };
}

function countsOf(kind: string, labels: number): Map<number, Counts> {
  const counts = new Map<number, Counts>();
  for (const answer of kind.split(";").slice(0, -1)) {
    const [expected = 0, answered = 0] = answer.split(",").map(Number);
    counts.set(expected, added(counts.get(expected), [Number(expected === answered), 0, 1]));
    if (answered < labels) counts.set(answered, added(counts.get(answered), [0, 1, 0]));
  }
  return counts;
}

function added([a, b, c]: Counts = [0, 0, 0], more: Counts, times = 1): [number, number, number] {
  return [a + times * more[0], b + times * more[1], c + times * more[2]];
}

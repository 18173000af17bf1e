import { limits } from "@x/core";
import { type Interval, mean } from "@x/stats";
import type { RowResult } from "../row-result.js";
import type { ScorerSet } from "../scorers/scorer-set.js";
import { liftInterval } from "./lift.js";
import { bothScored, type RowPair } from "./pairs.js";
import { isScored, scoreOf } from "./units.js";

export interface NamedScore {
  readonly score: number;
  /** Its 95% interval. */
  readonly interval: Interval;
  /** The rows that have this score. */
  readonly rows: number;
}

export interface NamedLift {
  readonly baseline: number;
  readonly candidate: number;
  readonly lift: number;
  /** Around the lift, at the confidence of the comparison. */
  readonly interval: Interval;
  readonly rows: number;
}

/** Which scores a run has. */
export interface Naming {
  /** The name of the score that decides. */
  readonly primary: string;
  /** The names of the scorers. Any other score is a further one of a scorer, such as `fields.total`. */
  readonly scorers: readonly string[];
}

export const namingOf = ({ primary, members }: ScorerSet): Naming => ({ primary, scorers: Object.keys(members) });

/** One of a row's `scores`. It is `undefined` where the row has no such score, as for a field that it does not use. */
export function namedScore({ scores = {}, failure }: RowResult, name: string): number | undefined {
  if (Object.hasOwn(scores, name)) return scores[name];

  // A failed row lists the further scores of each scorer that knows them in advance. Of any other, all count.
  const prefix = name.slice(0, name.indexOf(".") + 1);
  return failure && !Object.keys(scores).some((other) => other.startsWith(prefix)) ? 0 : undefined;
}

/** The scorers first, and then their further scores. Past the limit, those that the fewest rows have are left out. */
export function namesIn(results: readonly RowResult[], { primary, scorers }: Naming): string[] {
  const counts = new Map([...scorers, primary].map((name) => [name, Infinity]));
  for (const { scores } of results) for (const name in scores) counts.set(name, (counts.get(name) ?? 0) + 1);
  const kept = new Set(
    [...counts]
      .sort((a, b) => b[1] - a[1] || 0)
      .slice(0, limits.namedScores)
      .map(([name]) => name),
  );
  return [...counts.keys()].filter((name) => kept.has(name));
}

export function scoresOf(results: readonly RowResult[], naming: Naming): Record<string, NamedScore> {
  const scored = results.filter(isScored);
  const entries = namesIn(scored, naming).map((name) => {
    const having =
      name === naming.primary
        ? scored
        : scored.map((result) => ({ row: result.row, score: namedScore(result, name) })).filter(isScored);
    return [name, { ...scoreOf(having), rows: having.length }];
  });
  return Object.fromEntries(entries);
}

/** The pairs with `name` as their score. A row counts only if each side that was scored has it. */
export function pairsOn(pairs: readonly RowPair[], name: string): RowPair[] {
  return pairs.flatMap(({ row, baseline, candidate }) => {
    const [before, after] = [baseline, candidate].map((side) => (isScored(side) ? namedScore(side, name) : undefined));
    if ((isScored(baseline) && before === undefined) || (isScored(candidate) && after === undefined)) return [];
    return { row, baseline: { row, score: before }, candidate: { row, score: after } };
  });
}

export function liftsOf(pairs: readonly RowPair[], naming: Naming, alpha: number): Record<string, NamedLift> {
  const results = pairs.flatMap(({ baseline, candidate }) => [baseline, candidate]);
  const entries = namesIn(results, naming).flatMap((name) => {
    const having = name === naming.primary ? pairs : pairsOn(pairs, name);
    const scored = having.filter(bothScored);
    if (scored.length === 0) return [];
    const meanOf = (side: "baseline" | "candidate") => mean(scored.map((pair) => pair[side].score));
    return [
      [
        name,
        {
          baseline: meanOf("baseline"),
          candidate: meanOf("candidate"),
          ...liftInterval(having, alpha),
          rows: scored.length,
        },
      ],
    ];
  });
  return Object.fromEntries(entries);
}

/** For each score, the value that its true mean is below with a chance of at most `alpha`. */
export function lowestScores(results: readonly RowResult[], naming: Naming, alpha: number): Record<string, number> {
  const entries = namesIn(results, naming).flatMap((name) => {
    // Against its own opposite, a score from 0 to 1 is a lift from -1 to 1.
    const pairs = results.flatMap((result) => {
      const [row, score] = [result.row, name === naming.primary ? result.score : namedScore(result, name)];
      return score === undefined ? [] : { row, baseline: { row, score: 1 - score }, candidate: { row, score } };
    });
    return pairs.length > 0 ? [[name, (1 + liftInterval(pairs, alpha).interval[0]) / 2]] : [];
  });
  return Object.fromEntries(entries);
}

import { seededRandom } from "@x/core";
import { type Interval, meanInterval, pairedBootstrap, pairedTest } from "@x/stats";
import type { Cell, CellId, ScoredCell } from "./cell.js";

/** Means over the runs of one method at one budget. */
export interface Figures {
  readonly score: number;
  readonly interval: Interval;
  readonly byTask: Readonly<Record<string, number>>;
  readonly calls: number;
  readonly mostCalls: number;
  readonly writerCalls: number;
  readonly repeats: number;
  readonly tokens: number;
  /** What the winner then costs to use. */
  readonly tokensPerAnswer: number;
  readonly examples: number;
  /** Shares of the runs, and of the holdout's replies. */
  readonly rewritten: number;
  readonly unparsed: number;
}

export interface Line extends Omit<CellId, "task" | "seed"> {
  readonly runs: number;
  readonly failures: readonly string[];
  /** Absent unless every run succeeded: a mean over the rest would flatter the method, or cover other rows. */
  readonly figures?: Figures;
}

export interface Lead {
  readonly lift: number;
  readonly interval: Interval;
}

/** One of our methods at half the peers' largest budget, beside another method at the budget where that scored best. */
export interface Target extends Lead {
  readonly method: string;
  readonly budget: number;
  readonly peer: string;
  readonly peerBudget: number;
  readonly byTask: Readonly<Record<string, Lead>>;
}

export interface Summary {
  readonly runs: number;
  readonly lines: readonly Line[];
  readonly targets: readonly Target[];
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
const mean = (values: readonly number[]) => sum(values) / values.length;
const runOf = ({ task, seed }: CellId) => `${task} ${seed}`;
const ofTask = (cells: readonly ScoredCell[], task: string) => cells.filter((cell) => cell.task === task);
const scoresOf = (cells: readonly ScoredCell[]) => cells.flatMap((cell) => cell.holdout.scores);

export function summarize(cells: readonly Cell[]): Summary {
  const runs = new Set(cells.map(runOf)).size;
  const sorted = cells.toSorted(
    (a, b) =>
      b.side.localeCompare(a.side) ||
      Number(b.kind === "start") - Number(a.kind === "start") ||
      a.method.localeCompare(b.method) ||
      a.budget - b.budget ||
      runOf(a).localeCompare(runOf(b)),
  );
  const groups = groupBy(sorted, ({ method, budget }) => `${method} ${budget}`).map(([, group]) => {
    const { method, side, kind, budget } = group[0] as Cell;
    const scored = group.filter((cell) => "holdout" in cell);
    const failures = group.flatMap((cell) => ("failure" in cell ? `${runOf(cell)}: ${cell.failure}` : []));
    const figures = scored.length === runs ? figuresOf(scored) : undefined;
    return { scored, line: { method, side, kind, budget, runs: group.length, failures, figures } };
  });

  const contestants = groups.flatMap(({ scored, line: { figures, ...line } }) =>
    figures && line.kind !== "start" ? { ...line, ...figures, scored } : [],
  );
  const others = contestants.filter(({ side }) => side !== "ours").sort((a, b) => b.score - a.score);
  const peers = others.filter((peer) => peer === others.find(({ method }) => method === peer.method));
  const full = Math.max(...cells.filter(({ side }) => side === "peer").map(({ budget }) => budget));
  const ours = contestants.filter(({ side, budget }) => side === "ours" && 2 * budget === full);
  const targets = ours.flatMap(({ method, budget, scored, byTask }) =>
    peers.map((peer) => {
      const on = (task: string) => leadOf(ofTask(scored, task), ofTask(peer.scored, task));
      return {
        ...{ method, budget, peer: peer.method, peerBudget: peer.budget },
        ...leadOf(scored, peer.scored),
        byTask: Object.fromEntries(Object.keys(byTask).map((task) => [task, on(task)])),
      };
    }),
  );
  return { runs, lines: groups.map(({ line }) => line), targets };
}

function figuresOf(cells: readonly ScoredCell[]): Figures {
  const average = (of: (cell: ScoredCell) => number) => mean(cells.map(of));
  const perRow = (of: (cell: ScoredCell) => number) => average((cell) => of(cell) / cell.holdout.scores.length);
  const tasks = groupBy(cells, (cell) => cell.task);
  return {
    score: mean(scoresOf(cells)),
    interval: overRuns(cells.map((cell) => cell.holdout.scores)) ?? meanInterval(scoresOf(cells)),
    byTask: Object.fromEntries(tasks.map(([task, group]) => [task, mean(scoresOf(group))])),
    calls: average(({ search }) => search.calls),
    mostCalls: Math.max(...cells.map(({ search }) => search.calls)),
    writerCalls: average(({ search }) => search.writerCalls),
    repeats: average(({ search }) => search.repeats),
    tokens: average(({ search }) => search.inputTokens + search.outputTokens),
    tokensPerAnswer: perRow(({ holdout: { count } }) => count.inputTokens + count.outputTokens),
    examples: average((cell) => cell.examples),
    rewritten: average((cell) => Number(cell.rewritten)),
    unparsed: perRow((cell) => cell.holdout.unparsed),
  };
}

function leadOf(ours: readonly ScoredCell[], peers: readonly ScoredCell[]): Lead {
  const differences = ours.map(({ holdout }, run) =>
    holdout.scores.map((score, row) => score - (peers[run]?.holdout.scores[row] as number)),
  );
  const rows = differences.flat().map((difference) => ({ difference, size: 1 }));
  return { lift: mean(differences.flat()), interval: overRuns(differences) ?? pairedTest(rows).interval };
}

/** Fewer runs than this are too few to resample; the interval is then over rows and leaves out the search's luck. */
export const fewestRuns = 10;

function overRuns(runs: readonly (readonly number[])[]): Interval | undefined {
  if (runs.length < fewestRuns) return undefined;
  const units = runs.map((values) => ({ difference: sum(values), size: values.length }));
  const result = pairedBootstrap(units, { random: seededRandom(0) });
  return result.defined ? result.interval : undefined;
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

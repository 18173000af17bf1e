import { tooManyErrors } from "@x/core";
import type { Interval } from "@x/stats";
import { type CompareOptions, compareEvaluations } from "./compare.js";
import type { Evaluation } from "./evaluate.js";
import type { GateResult } from "./report/gates.js";
import { liftInterval } from "./summary/lift.js";
import { bothScored, pairUp } from "./summary/pairs.js";

/** One prompt on one model. */
export interface Contender extends Evaluation {
  readonly prompt: string;
  readonly model: string;
  readonly gates?: readonly GateResult[];
}

export interface Standing {
  /** It has the highest score. Whether that is more than chance is for `beats` to say. */
  readonly best: boolean;
  /** The positions, from 0, of the cells that it is proven better than. */
  readonly beats: readonly number[];
  /** Against the best. The interval allows for all comparisons among the cells. */
  readonly behind?: { readonly lift: number; readonly interval: Interval };
  /** It is the best, or is proven to lose less than the margin to every other cell, and no slice to the best. */
  readonly noWorse: boolean;
  /** Of the cells that are `noWorse`, it costs least. No cell has this where their costs cannot be compared. */
  readonly cheapest: boolean;
}

export interface Grid<Cell extends Contender = Contender> {
  readonly cells: readonly (Cell & Standing)[];
  readonly margin: number;
}

/** The chance that any cell of a grid is wrongly called better than another. The same holds for `noWorse`. */
const alpha = 0.05;
export const usualMargin = 0.05;

/** Ranks evaluations of the same rows, allowing for how many comparisons that takes. */
export function rankCells<Cell extends Contender>(
  cells: readonly Cell[],
  options: Pick<CompareOptions, "margin" | "by" | "keep" | "scorer"> = {},
): Grid<Cell> {
  const { margin = usualMargin } = options;
  const others = Math.max(1, cells.length - 1);
  const isSound = (cell: Cell) => !tooManyErrors(cell) && !cell.doubt;
  const best = cells.filter(isSound).reduce<Cell | undefined>((a, b) => (!a || b.score > a.score ? b : a), undefined);

  function lift(from: Cell, to: Cell, level: number) {
    const pairs = pairUp(from.results, to.results);
    const isFair = isSound(to) && !tooManyErrors(from) && pairs.some(bothScored);
    return isFair ? liftInterval(pairs, level) : undefined;
  }
  const isAbove = (found: ReturnType<typeof lift>, least: number) => found !== undefined && found.interval[0] > least;

  const ranked = cells.map((cell) => {
    // Either of two cells could be called the better, so each ordered pair takes its share of the risk.
    const level = alpha / (cells.length * others);
    const beats = cells.flatMap((other, at) =>
      other.score < cell.score && isAbove(lift(other, cell, level), 0) ? at : [],
    );
    // To be called no worse by mistake, a cell must pass against the truly best one, whichever that is.
    const isClose = cells.every(
      (other) => other === cell || !isSound(other) || isAbove(lift(other, cell, alpha / others), -margin),
    );
    const noWorse =
      cell === best ||
      (best !== undefined && isSound(cell) && isClose && compareEvaluations(best, cell, options).harmed.length === 0);
    return {
      ...cell,
      best: cell === best,
      beats,
      behind: best && cell !== best ? lift(best, cell, level) : undefined,
      noWorse,
    };
  });
  const cheapest = cheapestOf(ranked.filter(({ noWorse }) => noWorse));
  return { margin, cells: ranked.map((cell) => ({ ...cell, cheapest: cell === cheapest })) };
}

/** With no prices, tokens tell prompts on one model apart. Among equal costs, such as those of local models, the fastest wins. */
function cheapestOf<Cell extends Contender>(cells: readonly Cell[]): Cell | undefined {
  if (cells.length === 1) return cells[0];
  const isKnown = (measure: "cost" | "tokens") => cells.every(({ perRow }) => perRow[measure] !== null);
  const measure = isKnown("cost")
    ? "cost"
    : isKnown("tokens") && cells.every(({ model }) => model === cells[0]?.model) && "tokens";
  if (!measure) return undefined;
  return cells.toSorted(
    ({ perRow: a }, { perRow: b }) =>
      Number(a[measure]) - Number(b[measure]) || Number(a.latencyMs) - Number(b.latencyMs),
  )[0];
}

import type { Random } from "@x/core";

/** One choice for each dimension, as its index. */
export type Point = readonly number[];

export interface Trial {
  readonly point: Point;
  readonly score: number;
}

const goodShare = 0.25;
const draws = 24;

/**
 * A tree-structured Parzen estimator over categorical choices. It splits the trials into the best quarter and the
 * rest, draws from `open` by how often each choice occurs among the best, and returns the draw that is most typical
 * of the best relative to the rest.
 */
export function nextPoint(open: readonly Point[], trials: readonly Trial[], random: Random): Point | undefined {
  const ranked = trials.toSorted((a, b) => b.score - a.score);
  const cut = Math.ceil(ranked.length * goodShare);
  const [good, rest] = [ranked.slice(0, cut), ranked.slice(cut)];
  const weights = open.map((point) => density(point, good));
  const total = weights.reduce((sum, weight) => sum + weight, 0);

  let best: { point: Point; ratio: number } | undefined;
  for (let draw = 0; draw < draws; draw++) {
    let left = random() * total;
    const point = open.find((_, at) => {
      left -= weights[at] ?? 0;
      return left < 0;
    });
    if (!point) continue;
    const ratio = density(point, good) / density(point, rest);
    if (!best || ratio > best.ratio) best = { point, ratio };
  }
  return best?.point;
}

/** Up to a factor that all points share. Each count starts at one, so that an untried choice can still be drawn. */
function density(point: Point, trials: readonly Trial[]): number {
  return point.reduce(
    (product, choice, dimension) => product * (1 + trials.filter((trial) => trial.point[dimension] === choice).length),
    1,
  );
}

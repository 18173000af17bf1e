import { mean } from "@x/stats";

/** Scores contestant `contestant` on the first `rows` rows, in a fixed order; `undefined` marks a failed row. */
export type ScoreRows<T> = (contestant: T, rows: number) => Promise<readonly (number | undefined)[]>;

export interface RaceOptions<T> {
  readonly score: ScoreRows<T>;
  /** How many rows there are. */
  readonly rows: number;
  /** How many (contestant, row) pairs may be scored that were not scored before. */
  readonly calls: number;
  /** How many of `calls` one row of a contestant takes. Default: 1. */
  readonly price?: (contestant: T) => number;
  /** The rows that a contestant has been scored on already, at no further cost. */
  readonly known?: (contestant: T) => number;
  /** Hears who leads after each round, so that an interrupted race still has a result. */
  readonly onLead?: (contestant: T) => void;
}

/** Rows are added in blocks, so that a provider's prefix cache is of use and calls can run side by side. */
const block = 8;
/** Standard errors behind the leader at which a contestant is dropped without waiting for its turn. */
const hopeless = 2.2;

/**
 * Finds the best of `contestants` on shared rows, for a fraction of the calls of scoring them all in full. The last is
 * dropped on a schedule that fits the calls (successive rejects), and any that is clearly behind is dropped at once,
 * which leaves more rows for the rest. Ties go to the earlier contestant.
 */
export async function race<T>(contestants: readonly T[], options: RaceOptions<T>): Promise<T> {
  const { score, rows, known = () => 0, price = () => 1, onLead } = options;
  let calls = options.calls;
  let alive = [...contestants];
  let done = 0;

  while (alive.length > 1) {
    const meanPrice = mean(alive.map(price));
    const deadline = nextDrop(
      alive.length,
      done,
      rows,
      (calls + alive.reduce((sum, each) => sum + price(each) * Math.max(0, known(each) - done), 0)) / meanPrice,
    );
    const cost = (upTo: number) =>
      alive.reduce((sum, each) => sum + price(each) * Math.max(0, upTo - Math.max(done, known(each))), 0);
    let upTo = Math.min(Math.max(deadline, 1), done + Math.max(block, Math.floor(done / 4)));
    while (upTo > done && cost(upTo) > calls) upTo--;
    if (upTo === 0) break;
    calls -= cost(upTo);
    const stalled = upTo === done;
    done = upTo;

    const lanes = [];
    for (const contestant of alive) {
      const scores = await score(contestant, done);
      lanes.push({ contestant, scores, mean: meanOf(scores), order: contestants.indexOf(contestant) });
    }
    lanes.sort((a, b) => b.mean - a.mean || a.order - b.order);
    const [leader] = lanes;
    if (!leader) break;
    onLead?.(leader.contestant);
    if (done >= deadline || stalled) lanes.pop();
    alive = lanes.filter((lane) => !isHopeless(lane.scores, leader.scores)).map((lane) => lane.contestant);
  }
  return alive[0] as T;
}

/** The number of rows at which the next of `alive` contestants has to go, so that the whole race fits `calls`. */
function nextDrop(alive: number, done: number, rows: number, calls: number): number {
  const rowsFor = (scale: number, left: number) => Math.min(rows, Math.max(done, scale / left ** 0.75));
  const cost = (scale: number) => {
    let sum = rowsFor(scale, 2) - done;
    for (let left = 2; left <= alive; left++) sum += rowsFor(scale, left) - done;
    return sum;
  };
  let [low, high] = [0, rows * alive];
  for (let step = 0; step < 30; step++) {
    const middle = (low + high) / 2;
    if (cost(middle) <= calls) low = middle;
    else high = middle;
  }
  return Math.floor(rowsFor(low, alive) + 1e-3);
}

/** A contestant that fails on most rows, as one that overflows the context does, ranks last. */
export function meanOf(scores: readonly (number | undefined)[]): number {
  const scored = scores.filter((score) => score !== undefined);
  return scored.length * 2 <= scores.length ? -1 : mean(scored);
}

function isHopeless(scores: readonly (number | undefined)[], leader: readonly (number | undefined)[]): boolean {
  if (scores === leader) return false;
  if (meanOf(scores) < 0 && scores.length >= block) return true;
  let [gap, squares] = [0, 0];
  scores.forEach((score, at) => {
    const lead = leader[at];
    if (score === undefined || lead === undefined) return;
    gap += lead - score;
    squares += (lead - score) ** 2;
  });
  return gap > hopeless * Math.sqrt(squares) && squares > 0;
}

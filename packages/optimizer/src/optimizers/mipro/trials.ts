import { shuffled } from "@x/core";
import { meanOf } from "../../race.js";
import type { Proposal, Search } from "../../search.js";
import { clamp } from "../common/limits.js";
import { nextPoint, type Point, type Trial } from "./parzen.js";

export interface Space {
  /** Every combination but that of `search.best`, which is choice 0 in both dimensions. */
  readonly points: readonly Point[];
  /** Nothing for a combination that may not be run. */
  proposalAt(point: Point): Proposal | undefined;
}

const trialsPerCheck = 5;

/** Scores combinations on a minibatch, and after every fifth the most promising on more rows; the best there wins. */
export async function runTrials(
  search: Search,
  { points, proposalAt }: Space,
  options: { batchRows?: number; randomTrials?: number },
): Promise<void> {
  const { callsLeft: calls, validationRows, random } = search;
  const batch = Math.min(options.batchRows ?? clamp(calls / 25, 6, 35), Math.floor(calls / 3), validationRows);
  if (batch === 0) return search.warn("mipro had no calls left for its trials.");
  const fuller = clamp(Math.max(Math.min(2 * batch, calls / 4), calls / 8), batch, validationRows);
  const { randomTrials = clamp(calls / batch / 5, 3, 10) } = options;

  const start = await search.validate({ prompt: search.best, origin: "original" }, fuller);
  let bestScore = meanOf(start);
  const trials: Trial[] = [{ point: [0, 0], score: meanOf(start.slice(0, batch)) }];
  const unchecked: { proposal: Proposal; score: number }[] = [];

  async function check(): Promise<void> {
    const { proposal } = unchecked.sort((a, b) => b.score - a.score).shift() ?? {};
    if (!proposal || search.callsLeft < fuller - batch) return;
    const score = meanOf(await search.validate(proposal, fuller));
    if (score <= bestScore) return;
    bestScore = score;
    search.accept(proposal);
  }

  let open = shuffled(points, random);
  // A trial starts only if its check could be paid for too.
  while (search.callsLeft >= fuller) {
    const point = trials.length <= randomTrials ? open[0] : nextPoint(open, trials, random);
    if (!point) break;
    open = open.filter((each) => each !== point);
    const proposal = proposalAt(point);
    if (!proposal) continue;
    const score = meanOf(await search.validate(proposal, batch));
    trials.push({ point, score });
    unchecked.push({ proposal, score });
    if ((trials.length - 1) % trialsPerCheck === 0) await check();
  }
  await check();
}

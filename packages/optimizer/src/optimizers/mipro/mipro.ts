import { withExamples } from "../../edits/examples.js";
import type { Optimizer, Proposal } from "../../search.js";
import { affords, clamp, requireCounts, requireScoreRange } from "../common/limits.js";
import { targetOf } from "../common/target.js";
import { exampleSets } from "./example-sets.js";
import type { Point } from "./parzen.js";
import { proposeInstructions } from "./propose.js";
import { runTrials } from "./trials.js";

export interface MiproOptions {
  /** Sets of examples to choose from. Default: 3, 6, 12 or 18, by the budget. */
  readonly exampleSets?: number;
  /** New instructions to choose from. Default: half as many as sets. */
  readonly instructions?: number;
  /** Rows of a minibatch. Default: 6 to 35, by the budget. */
  readonly batchRows?: number;
  /** Trials drawn at random before the estimator takes over. Default: 3 to 10, by the budget. */
  readonly randomTrials?: number;
  /** The score from which an output may become an example. Default: 1. */
  readonly passScore?: number;
}

/** MIPROv2: a Bayesian search over combinations of proposed instructions and bootstrapped examples. */
export function mipro({ passScore = 1, ...options }: MiproOptions = {}): Optimizer {
  requireCounts(options);
  requireScoreRange({ passScore });
  return async (search) => {
    if (!affords(search, "mipro", 20)) return;
    const { best, callsLeft: calls } = search;
    const count = options.exampleSets ?? (calls < 150 ? 3 : calls < 800 ? 6 : calls < 2500 ? 12 : 18);
    // Examples belong to no section, so a search of one section leaves them as they are.
    const sets =
      search.section === undefined
        ? await exampleSets(search, best, { count, rows: clamp(calls / 12, 2, 4 * count), passScore })
        : [];
    const target = targetOf(search, "mipro");
    const wanted = Math.min(options.instructions ?? Math.ceil(count / 2), Math.floor(calls / 8));
    const texts = target ? await proposeInstructions(search, target.text, sets, wanted) : [];
    const rewritten = texts
      .flatMap((text, at) => (target ? { prompt: target.withText(text), origin: `mipro: instruction ${at + 1}` } : []))
      .filter((proposal) => search.admit(proposal));
    if (target && rewritten.length === 0) search.warn("mipro got no usable instruction from the rewriting model.");

    const wordings = [{ prompt: best, origin: "mipro: the same instruction" }, ...rewritten];
    const points = wordings.flatMap((_, wording) =>
      Array.from({ length: sets.length + 1 }, (_, set) => [wording, set]),
    );
    if (points.length === 1) return;

    function proposalAt([wordingAt = 0, setAt = 0]: Point): Proposal | undefined {
      const [wording, set] = [wordings[wordingAt], sets[setAt - 1]];
      if (!wording || !set) return wording;
      const proposal = {
        prompt: withExamples(wording.prompt, set.examples),
        origin: `${wording.origin}, set ${setAt} (${set.examples.length} examples, ${set.bootstrapped} bootstrapped)`,
      };
      return search.admit(proposal) ? proposal : undefined;
    }
    await runTrials(search, { points: points.slice(1), proposalAt }, options);
  };
}

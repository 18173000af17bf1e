import { hashOf, isWhetstoneError, type Prompt, WhetstoneError } from "@x/core";
import { type Comparison, compareEvaluations, evaluate, type Row } from "@x/evaluator";
import { alphaForLook } from "@x/stats";
import type { Context } from "../context.js";
import type { Run } from "../run.js";

export interface Trial {
  readonly baseline: Prompt;
  readonly candidate: Prompt;
  readonly holdout: readonly Row[];
  readonly seed?: number;
}

/** The one meeting of a candidate with the holdout. */
export async function prove(context: Context, run: Run, trial: Trial): Promise<Comparison & { look?: number }> {
  const { baseline, candidate, holdout: rows, seed = 0 } = trial;
  const running = { ...run.running(), rows };
  const unchanged = hashOf(baseline) === hashOf(candidate);
  run.enter("prove", (unchanged ? 1 : 2) * rows.length);
  try {
    const before = await evaluate(baseline, running);
    if (unchanged) return compareEvaluations(before, before);

    const { model, scorer } = run;
    const answers = rows.map((row) => [row.key, row.expected, row.group]);
    const key = hashOf([baseline, candidate, model.id, model.endpoint, scorer.id ?? String(scorer), seed, answers]);
    // Counted before the candidate's answers exist, so that breaking off a run that looks bad buys no free look.
    const look = await context.store.looks.record({ key, rows: rows.map((row) => row.key) });
    return { ...compareEvaluations(before, await evaluate(candidate, running), { alpha: alphaForLook(look) }), look };
  } catch (error) {
    if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) throw error;
    throw new WhetstoneError(error.code, `${error.problem} The proof is unfinished.`, {
      hint: "Every answer so far is kept: run it again to go on from here.",
    });
  }
}

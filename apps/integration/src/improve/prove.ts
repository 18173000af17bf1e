import { hashOf, isWhetstoneError, type Prompt, WhetstoneError } from "@x/core";
import { type Comparison, callsPerRow, compareEvaluations, evaluate, type Row } from "@x/evaluator";
import { alphaForLook } from "@x/stats";
import type { Context } from "../context.js";
import type { Run } from "../run.js";

interface Trial {
  readonly baseline: Prompt;
  readonly candidate: Prompt;
  readonly holdout: readonly Row[];
  readonly seed?: number;
  readonly margin?: number;
}

/** The one meeting of a candidate with the holdout. */
export async function prove(context: Context, run: Run, trial: Trial): Promise<Comparison & { look?: number }> {
  const { baseline, candidate, holdout: rows, margin } = trial;
  const running = { ...run.running(), rows };
  const unchanged = hashOf(baseline) === hashOf(candidate);
  run.enter("prove", rows.length * (callsPerRow(run, baseline) + (unchanged ? 0 : callsPerRow(run, candidate))));
  try {
    const before = await evaluate(baseline, running);
    if (unchanged) return compareEvaluations(before, before);

    // Counted before the candidate's answers exist, so that breaking off a run that looks bad buys no free look.
    const look = await context.store.looks.record({ key: keyOf(run, trial), rows: rows.map((row) => row.key) });
    return {
      ...compareEvaluations(before, await evaluate(candidate, running), { alpha: alphaForLook(look), margin }),
      look,
    };
  } catch (error) {
    if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) throw error;
    throw new WhetstoneError(error.code, `${error.problem} The proof is unfinished.`, {
      hint: "Every answer so far is kept: run it again to go on from here.",
    });
  }
}

/** A hash of all that decides the proof's result. */
function keyOf({ model, judge, scorer, task }: Run, { baseline, candidate, holdout, seed = 0 }: Trial): string {
  const models = [model, judge].map(({ id, endpoint }) => [id, endpoint]);
  const functions = [scorer, task].map((each) => each && (each.id ?? String(each)));
  const rows = holdout.map(({ input, expected, group, columns }) => [
    input,
    group,
    scorer.needsExpected ? expected : columns,
  ]);
  return hashOf([baseline, candidate, models, functions, seed, rows]);
}

import { isWhetstoneError } from "@x/core";
import type { Comparison } from "@x/evaluator";
import { plainBaselines, unusedWarning } from "@x/evaluator";
import { affordableHoldout } from "./affordable.js";
import type { Candidate, Improvement, ImproveSetup } from "./options.js";
import { planRun } from "./plan-run.js";
import { prove } from "./prove.js";
import type { Run } from "./run.js";
import { search } from "./search.js";
import { baselineOf, hasSamePrompts } from "./side.js";
import { teach } from "./teach.js";

/** Searches for better prompts on some of the rows, and proves the best on the others. It stores only the look. */
export async function improveRows(run: Run, prompts: Candidate["prompts"], setup: ImproveSetup): Promise<Improvement> {
  const { name, ...baseline } = baselineOf(run, prompts);
  const { prompt } = baseline;
  const { retrieverIds = ["lexical"], seed, by, keep, signal, candidateModel } = setup;
  const drafted = await planRun(run, prompt, setup);
  await setup.onPlan?.(drafted.train);
  const { holdout: planned, ...plan } = candidateModel ? await teach(run, prompt, drafted) : drafted;
  const retriever = await run.retrievers(retrieverIds[0] ?? "lexical");
  const found = await search(run, { prompt, plan, retrieverIds: setup.fixedExamples ? [] : retrieverIds }, setup);
  const { train, validation, margin, unrepresented } = plan;
  const known = [...train, ...validation];
  await setup.onCandidate?.(found, known);
  const candidate = { prompt: found.prompt, beside: baseline.beside && found.beside, model: candidateModel };
  const isSame = hasSamePrompts(baseline, candidate);
  if (isSame) run.warn("No candidate beat the prompt on the validation rows, so it stays as it is.");
  const sides = isSame && !candidateModel ? [baseline] : [baseline, candidate];
  const holdout = await affordableHoldout(run, sides, { holdout: planned, validation });
  const proof = await run.onCurrentModels(() =>
    prove(setup.ledger, run, {
      baseline,
      candidate,
      holdout,
      seed,
      margin,
      by,
      keep,
      proof: setup.proof,
      mayStop: setup.mayStop,
      unrepresented,
    }),
  );
  const answers = proof.pairs.flatMap((pair) => [pair.baseline, pair.candidate]);
  const unused = found.beside && unusedWarning(Object.keys(prompts), answers);
  if (unused) run.warn(unused);
  return {
    ...proof,
    best: { prompts: { [name]: found.prompt, ...candidate.beside }, model: candidateModel ?? run.model },
    ...(candidateModel && { saving: savingOf(proof) }),
    split: { train: train.length, validation: validation.length, holdout: holdout.length },
    baselines: await plainBaselines(
      proof.pairs.map((pair) => pair.candidate),
      // A baseline that learnt from a model's answers would not be one with no model.
      { known: [...drafted.train, ...drafted.validation], scorer: run.scorer, retriever, signal },
    ).catch((error) => {
      // The verdict is worth more than these, whose embeddings may be what the budget cannot pay for.
      if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) throw error;
      run.warn("No budget was left for the baselines that need no language model.");
      return undefined;
    }),
    history: found.history,
  };
}

function savingOf({ perRow: { baseline, candidate } }: Comparison): Improvement["saving"] {
  const saved = (before: number | null, after: number | null, times: number) =>
    before === null || after === null ? null : (before - after) * times;
  return {
    cost: saved(baseline.cost, candidate.cost, 1000),
    seconds: saved(baseline.latencyMs, candidate.latencyMs, 1),
  };
}

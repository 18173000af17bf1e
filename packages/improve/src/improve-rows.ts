import type { Prompt } from "@x/core";
import { hashOf, isWhetstoneError, WhetstoneError } from "@x/core";
import { plainBaselines } from "@x/evaluator";
import { affordableHoldout } from "./affordable.js";
import type { Candidate, Improvement, ImproveSetup } from "./options.js";
import { planRun } from "./plan-run.js";
import { prove } from "./prove.js";
import type { Run } from "./run.js";
import { search } from "./search.js";

/** Searches for better prompts on some of the rows, and proves the best on the others. It stores only the look. */
export async function improveRows(run: Run, prompts: Candidate["prompts"], setup: ImproveSetup): Promise<Improvement> {
  const [name, prompt] = onlyOne(prompts);
  const { retrieverIds = ["lexical"], seed, by, keep, signal } = setup;
  const { holdout: planned, ...plan } = await planRun(run, prompt, setup);
  await setup.onPlan?.(plan.train);
  const retriever = await run.retrievers(retrieverIds[0] ?? "lexical");

  const found = await search(run, { prompt, plan, retrieverIds: setup.fixedExamples ? [] : retrieverIds }, setup);
  const { train, validation, margin, unrepresented } = plan;
  const known = [...train, ...validation];
  await setup.onCandidate?.(found, known);
  const unchanged = hashOf(found.prompt) === hashOf(prompt);
  if (unchanged) run.warn("No candidate beat the prompt on the validation rows, so it stays as it is.");

  const holdout = await affordableHoldout(run, unchanged ? [prompt] : [prompt, found.prompt], {
    holdout: planned,
    validation,
  });
  const proof = await run.onCurrentModels(() =>
    prove(setup.ledger, run, {
      baseline: prompt,
      candidate: found.prompt,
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
  return {
    ...proof,
    best: { prompts: { [name]: found.prompt }, model: run.model },
    split: { train: train.length, validation: validation.length, holdout: holdout.length },
    baselines: await plainBaselines(
      proof.pairs.map((pair) => pair.candidate),
      { known, scorer: run.scorer, retriever, signal },
    ).catch((error) => {
      // The verdict is worth more than these, whose embeddings may be what the budget cannot pay for.
      if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) throw error;
      run.warn("No budget was left for the baselines that need no language model.");
      return undefined;
    }),
    history: found.history,
  };
}

function onlyOne(prompts: Candidate["prompts"]): [name: string, prompt: Prompt] {
  const [first, ...others] = Object.entries(prompts);
  if (first && others.length === 0) return first;
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    `One prompt is improved at a time, and ${Object.keys(prompts).length} were given.`,
    {
      place: { field: "prompts" },
    },
  );
}

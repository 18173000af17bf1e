import { hashOf, WhetstoneError } from "@x/core";
import { plainBaselines } from "@x/evaluator";
import { diffPrompts } from "@x/versioning";
import type { Context } from "../context.js";
import { withReferences } from "../feedback/held-examples.js";
import { isFromLangfuse, langfuseWarning } from "../langfuse/prompts/warning.js";
import { startRun } from "../run.js";
import type { Hooked } from "../runs/hooks.js";
import { loadPromptFor, type PromptSource } from "../sources.js";
import { affordableHoldout } from "./affordable.js";
import { variesByModel, withWinner } from "./keep-variants.js";
import type { ImproveOptions, ImproveResult } from "./options.js";
import { prepare } from "./prepare.js";
import { prove } from "./prove.js";
import { search } from "./search.js";
import { candidateMessage, recordSearch } from "./searched-rows.js";
import { unsharedWarning } from "./users-rows.js";
import { nameOf, promoteCandidate, storeBaseline } from "./versions.js";

export async function improve(
  context: Context,
  source: PromptSource,
  options: Hooked<ImproveOptions>,
): Promise<ImproveResult> {
  const { registry } = context;
  const loaded = await loadPromptFor(context, source, options.model);
  const { prompt } = loaded;
  const { name = await nameOf(source, loaded), seed, by, signal, hooks } = options;
  if (name === undefined)
    throw new WhetstoneError("INVALID_ARGUMENT", "A prompt given inline needs a `name` to be stored under.");

  const run = await startRun(context, options);
  const { holdout: planned, ...plan } = await prepare(context, run, { ...loaded, name }, options);
  await hooks.begin(run, [{ ...loaded, name }]);
  const retriever = await context.retrievers(context.retrieverIds(run.model)[0]);
  const baseline = await storeBaseline(registry, name, loaded);
  const production = (await registry.labels(name)).production;

  // Langfuse's SDKs cannot render nearest examples, so their prompts get them only from an optimiser that was named.
  const fixedOnly = (options.optimizer ?? "auto") === "auto" && (await isFromLangfuse(context, name));
  const retrieverIds = fixedOnly ? [] : context.retrieverIds(run.model);
  const found = await search(run, { prompt, plan, retrieverIds }, options);
  const unchanged = hashOf(found.prompt) === hashOf(prompt);
  hooks.onHistory?.(found.history, found.prompt);
  const origin = found.history.find((entry) => entry.prompt === found.prompt)?.origin;
  const known = [...plan.train, ...plan.validation];
  const origins = { baseline: prompt, rows: known, feedbackOf: run.feedback.feedbackOf };
  const toStore = async () =>
    variesByModel(loaded.stored, run)
      ? withWinner(loaded.stored, run.model.id, found.prompt)
      : withReferences(context, found.prompt, origins);
  // Stored before the proof, so that it is not lost if the proof fails. It becomes nobody's prompt until it is promoted.
  const candidate = unchanged
    ? baseline
    : await registry.commit(name, await toStore(), {
        parent: baseline.id,
        advance: false,
        message: `${candidateMessage}${origin}`,
      });
  if (unchanged) run.warn("No candidate beat the prompt on the validation rows, so it stays as it is.");
  else await recordSearch(context, { version: candidate, prompt: found.prompt, rows: known });

  const { margin, unrepresented, validation } = plan;
  const compared = unchanged ? [prompt] : [prompt, found.prompt];
  const holdout = await affordableHoldout(run, compared, { holdout: planned, validation });
  const proof = await run.onCurrentModels(() =>
    prove(context, run, { baseline: prompt, candidate: found.prompt, holdout, seed, margin, by, unrepresented }),
  );
  const baselines = await plainBaselines(holdout, { known, scorer: run.scorer, retriever, signal });
  const unshared = unsharedWarning(name, plan.train, baselines);
  if (unshared) run.warn(unshared);
  const earned =
    options.promote === true &&
    (proof.verdict === "better" || (options.margin !== undefined && proof.noWorse === true));
  const breaks = await langfuseWarning(context, { name, from: production ?? baseline.id, to: candidate.id });
  if (breaks) run.warn(earned ? `${breaks} So it is not promoted until you do it yourself.` : breaks);
  const promoted = earned && breaks === undefined;
  if (promoted) await promoteCandidate(registry, { baseline, candidate, production, proof, warn: run.warn });

  return {
    ...proof,
    ...run.report(),
    run: hooks.id,
    name,
    version: candidate.id,
    baselineVersion: baseline.id,
    promoted,
    diff: await diffPrompts(prompt, found.prompt),
    split: { train: plan.train.length, validation: plan.validation.length, holdout: holdout.length },
    baselines,
    history: found.history,
  };
}

import type { Version } from "@x/core";
import { WhetstoneError } from "@x/core";
import type { Row } from "@x/evaluator";
import { createGates } from "@x/evaluator";
import type { ImproveEstimate, ImproveSetup, Ledger } from "@x/improve";
import { estimate, improveRows, requireErasable, variesByModel } from "@x/improve";
import type { Hooked, RunHooks } from "@x/runs";
import { diffPrompts } from "@x/versioning";
import type { Adapter } from "../adapter.js";
import { gated } from "../evaluate-prompt.js";
import { loadRows } from "../load-rows.js";
import type { RunContext } from "../run.js";
import { beginRun, startRun } from "../run.js";
import type { LoadedPrompt, PromptSource, SourceContext } from "../sources.js";
import { loadPromptFor } from "../sources.js";
import type { ImproveOptions, ImproveResult } from "./options.js";
import type { SearchLog } from "./searched-rows.js";
import type { SharingContext } from "./users-rows.js";
import { markUsersRows, unsharedWarning } from "./users-rows.js";
import { nameOf, promoteCandidate, storeBaseline, storeCandidate } from "./versions.js";

export type ImproveContext = RunContext &
  SourceContext &
  SearchLog &
  SharingContext & {
    readonly store: Ledger;
    readonly adapter: Pick<Adapter, "serves" | "objection">;
  };

/** Finds what the options name, and reads the rows. */
async function setUp(context: ImproveContext, loaded: LoadedPrompt, options: ImproveOptions & { hooks?: RunHooks }) {
  const { models } = context;
  const { data, holdout, rewriter } = options;
  const run = await startRun(context, options);
  const gates = createGates(options.failOn ?? [], { comparing: true, margin: options.margin });
  const binding = { ...options, prompts: [loaded.prompt], storing: true, gated: gates.names };
  const rows = await markUsersRows(context, run, loaded.name, await loadRows(run, data, binding));
  const given = holdout === undefined ? undefined : await loadRows(run, holdout, binding);
  requireErasable(loaded.stored, run, rows);
  const setup: ImproveSetup = {
    ...options,
    rows,
    holdout: given,
    file: typeof data === "string" ? data : undefined,
    rewriter: rewriter === undefined ? undefined : await models.model(rewriter),
    ledger: context.store,
    retrieverIds: models.retrieverIds(run.model),
  };
  return { run, setup, gates };
}

async function loadNamed(context: ImproveContext, source: PromptSource, options: ImproveOptions) {
  const loaded = await loadPromptFor(context, source, options.model);
  return { ...loaded, name: options.name ?? (await nameOf(source, loaded)) };
}

export async function estimatePrompt(
  context: ImproveContext,
  source: PromptSource,
  options: ImproveOptions,
): Promise<ImproveEstimate> {
  const loaded = await loadNamed(context, source, options);
  const { run, setup } = await setUp(context, loaded, options);
  return estimate(run, loaded.prompt, setup);
}

/** Improves a prompt, stores both versions, and promotes the candidate if that was asked for and is earned. */
export async function improvePrompt(
  context: ImproveContext,
  source: PromptSource,
  options: Hooked<ImproveOptions>,
): Promise<ImproveResult> {
  const { registry, adapter } = context;
  const { hooks } = options;
  const loaded = await loadNamed(context, source, options);
  const { name, prompt } = loaded;
  if (name === undefined)
    throw new WhetstoneError("INVALID_ARGUMENT", "A prompt given inline needs a `name` to be stored under.");
  const { run, setup, gates } = await setUp(context, loaded, options);

  // The two callbacks fill these in.
  let [baseline, candidate] = [] as unknown as [Version, Version];
  let production: string | undefined;
  let train: readonly Row[] = [];
  const isAdapted = await adapter.serves(name);
  const { best, ...proof } = await improveRows(
    run,
    { [name]: prompt },
    {
      ...setup,
      // An adapter's clients cannot render nearest examples, so their prompts get them only from an optimiser that was named.
      fixedExamples: (options.optimizer ?? "auto") === "auto" && isAdapted,
      // A schema cannot differ by model, and an adapter's clients do not run the model through Whetstone.
      holdsAnswers: run.model.holdsAnswers && !variesByModel(loaded.stored, run) && !isAdapted,
      mayStop: (early) => early.verdict === "worse" || gates(early).every(({ failure }) => !failure),
      onHistory: hooks.onHistory,
      async onPlan(rows) {
        train = rows;
        await beginRun(hooks, run, [loaded]);
        baseline = await storeBaseline(registry, name, loaded);
        production = (await registry.labels(name)).production;
      },
      async onCandidate(found, seen) {
        hooks.onHistory?.(found.history, found.prompt);
        candidate = await storeCandidate(context, run, { loaded, baseline, found, seen });
      },
    },
  );

  const unshared = unsharedWarning(name, train, proof.baselines);
  if (unshared) run.warn(unshared);
  const checked = gated(proof, gates);
  const earned =
    options.promote === true &&
    !checked.gates?.some(({ failure }) => failure) &&
    (proof.verdict === "better" || (options.margin !== undefined && proof.noWorse === true));
  const breaks = await adapter.objection({ name, from: production ?? baseline.id, to: candidate.id });
  if (breaks) run.warn(earned ? `${breaks} So it is not promoted until you do it yourself.` : breaks);
  const promoted = earned && breaks === undefined;
  if (promoted) await promoteCandidate(registry, { baseline, candidate, production, proof, warn: run.warn });
  hooks.onVersions?.([baseline, candidate].map(({ id, number }) => ({ name, version: id, number })));

  return {
    ...checked,
    ...run.report(),
    run: hooks.id,
    name,
    version: candidate.id,
    baselineVersion: baseline.id,
    promoted,
    diff: diffPrompts(prompt, best.prompts[name] ?? prompt),
  };
}

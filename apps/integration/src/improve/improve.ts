import { WhetstoneError } from "@x/core";
import type { Row } from "@x/evaluator";
import { createGates } from "@x/evaluator";
import type { ImproveEstimate, ImproveSetup, Ledger, Run } from "@x/improve";
import { estimate, improveRows, requireErasable, variesByModel } from "@x/improve";
import type { Hooked, RunHooks } from "@x/runs";
import { diffPrograms } from "@x/versioning";
import type { Adapter } from "../adapter.js";
import { candidateModelOf } from "../compare-prompts.js";
import { gated } from "../evaluate-prompt.js";
import { loadRows } from "../load-rows.js";
import type { MoveContext } from "../promote.js";
import type { RunContext } from "../run.js";
import { beginRun, startRun } from "../run.js";
import type { PromptSource, SourceContext } from "../sources.js";
import { otherModelWarning } from "../sources.js";
import type { Part } from "./load-program.js";
import { loadProgram } from "./load-program.js";
import type { ImproveOptions, ImproveResult } from "./options.js";
import type { SearchLog } from "./searched-rows.js";
import { objectionTo, promoteCandidates, writeCandidates } from "./ship.js";
import type { SharingContext } from "./users-rows.js";
import { markUsersRows, unsharedWarning } from "./users-rows.js";
import type { Change } from "./versions.js";
import { storeBaselines, storeCandidates } from "./versions.js";

export type ImproveContext = RunContext &
  SourceContext &
  SearchLog &
  SharingContext &
  Pick<MoveContext, "rollouts"> & {
    readonly store: Ledger;
    readonly adapter: Pick<Adapter, "serves" | "objection">;
  };

/** Finds what the options name, and reads the rows. */
export async function setUp(
  context: ImproveContext,
  parts: readonly [Part, ...Part[]],
  options: ImproveOptions & { hooks?: RunHooks },
) {
  const { models } = context;
  const { data, holdout, rewriter } = options;
  const [{ name, model }] = parts;
  const run = await startRun(context, { ...options, name, model });
  const elsewhere = parts.map(({ prompt }) => otherModelWarning(prompt, run.model)).find(Boolean);
  if (elsewhere) throw new WhetstoneError("INVALID_ARGUMENT", elsewhere, { hint: "Name its own model with --model." });
  const isMoving = options.candidateModel !== undefined || options.candidateBaseUrl !== undefined;
  const candidateModel = isMoving ? await candidateModelOf(context, run.model, options) : undefined;
  const gates = createGates(options.failOn ?? [], { comparing: true, margin: options.margin });
  const binding = {
    ...options,
    prompts: parts.map(({ prompt }) => prompt),
    storing: true,
    gated: gates.names,
    isTaught: isMoving,
  };
  const rows = await markUsersRows(context, run, name, await loadRows(run, data, binding));
  const given = holdout === undefined ? undefined : await loadRows(run, holdout, binding);
  for (const { stored } of parts) requireErasable(stored, run, rows);
  const setup: ImproveSetup = {
    ...options,
    rows,
    holdout: given,
    file: typeof data === "string" ? data : undefined,
    rewriter: rewriter === undefined ? undefined : await models.model(rewriter),
    candidateModel,
    ledger: context.store,
    retrieverIds: models.retrieverIds(candidateModel ?? run.model),
  };
  return { run, setup, gates, prompts: Object.fromEntries(parts.map(({ name = "", prompt }) => [name, prompt])) };
}

/** The edits that these prompts could not be served with. */
export async function limitsOf({ adapter }: ImproveContext, run: Run, parts: readonly Part[], setup: ImproveSetup) {
  const isAdapted = (await Promise.all(parts.map(({ name = "" }) => adapter.serves(name)))).includes(true);
  const hasVariants = parts.some(({ stored }) => variesByModel(stored, run));
  return {
    // An adapter's clients cannot render nearest examples, so their prompts get them only from an optimiser that was named.
    fixedExamples: (setup.optimizer ?? "auto") === "auto" && isAdapted,
    // A schema cannot differ by model, and an adapter's clients do not run the model through Whetstone.
    fixedSchemas: hasVariants || isAdapted,
    holdsAnswers: (setup.candidateModel ?? run.model).holdsAnswers === true && !hasVariants && !isAdapted,
  };
}

type Sources = PromptSource | readonly PromptSource[];

export async function estimatePrompt(
  context: ImproveContext,
  sources: Sources,
  options: ImproveOptions,
): Promise<ImproveEstimate> {
  const { run, setup, prompts } = await setUp(context, await loadProgram(context, sources, options), options);
  return estimate(run, prompts, setup);
}

/** Improves one prompt or a program's, stores both versions of each, and ships the candidate if that was asked for and is earned. */
export async function improvePrompt(
  context: ImproveContext,
  sources: Sources,
  options: Hooked<ImproveOptions>,
): Promise<ImproveResult> {
  const { registry, adapter } = context;
  const { hooks } = options;
  const parts = await loadProgram(context, sources, options);
  if (parts.some(({ name }) => name === undefined))
    throw new WhetstoneError("INVALID_ARGUMENT", "A prompt given inline needs a `name` to be stored under.");
  const { run, setup, gates, prompts } = await setUp(context, parts, options);
  const { candidateModel } = setup;

  // The two callbacks fill these in.
  let changes: Change[] = [];
  let train: readonly Row[] = [];
  const { best, ...proof } = await improveRows(run, prompts, {
    ...setup,
    ...(await limitsOf(context, run, parts, setup)),
    mayStop: (early) => early.verdict === "worse" || gates(early).every(({ failure }) => !failure),
    onHistory: hooks.onHistory,
    async onPlan(rows) {
      train = rows;
      await beginRun(hooks, run, [parts[0]]);
      changes = await storeBaselines(registry, parts);
    },
    async onCandidate(found, seen) {
      hooks.onHistory?.(found.history);
      changes = await storeCandidates(context, run, changes, { found, seen, servedBy: candidateModel?.id });
    },
  });
  const changed = changes.filter(({ baseline, candidate }) => baseline.id !== candidate.id);
  const { baseline, candidate } = (changed[0] ?? changes[0]) as Change;
  const unshared = unsharedWarning(baseline.name, train, proof.baselines);
  if (unshared) run.warn(unshared);

  const checked = gated(proof, gates);
  const hasMargin = options.margin !== undefined;
  const isProven =
    !checked.gates?.some(({ failure }) => failure) && (proof.verdict === "better" || (hasMargin && proof.noWorse));
  const isEarned = options.promote === true && isProven;
  const breaks = await objectionTo(adapter, changed);
  if (breaks) run.warn(isEarned ? `${breaks} So it is not promoted until you do it yourself.` : breaks);
  const promoted = isEarned && breaks === undefined;
  if (promoted) await promoteCandidates(context, changed, proof, run.warn);
  const writing = options.write && (isProven ? await writeCandidates(registry, changed) : { written: [] });
  hooks.onVersions?.([baseline, candidate].map(({ name, id, number }) => ({ name, version: id, number })));

  const served = Object.entries(best.prompts).map(([name, prompt]) => [
    name,
    { ...prompt, servedBy: candidateModel?.id ?? prompt.servedBy },
  ]);
  return {
    ...checked,
    ...run.report(),
    run: hooks.id,
    name: baseline.name,
    version: candidate.id,
    baselineVersion: baseline.id,
    versions: Object.fromEntries(changes.map((each) => [each.candidate.name, each.candidate.id])),
    candidateModel: candidateModel?.id,
    promoted,
    ...writing,
    diff: diffPrograms(prompts, Object.fromEntries(served)),
  };
}

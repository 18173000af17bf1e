import { hashOf, type Model, WhetstoneError } from "@x/core";
import {
  answerRows,
  askBothAgain,
  type Comparison,
  checkComparison,
  compareEvaluations,
  createGates,
  linkCopies,
  type Row,
  unusedWarning,
} from "@x/evaluator";
import type { Run } from "@x/improve";
import { isExampleOf, warnOfCopies, withCopies } from "@x/improve";
import type { ModelSource } from "@x/models";
import { resolveModel } from "@x/models";
import type { Hooked } from "@x/runs";
import type { EvaluateContext, Finished } from "./evaluate-prompt.js";
import { beginEvaluating, gated } from "./evaluate-prompt.js";
import { wasSearchedFor } from "./improve/searched-rows.js";
import { loadRows } from "./load-rows.js";
import { type DataRunOptions, startRun } from "./run.js";
import {
  type LoadedPrompt,
  loadPrompt,
  loadPromptFor,
  nameOf,
  otherModelWarning,
  type PromptSource,
} from "./sources.js";

export interface CompareOptions extends DataRunOptions {
  /** Columns whose values are each given a lift, and checked for a loss as labels are. */
  readonly by?: string | readonly string[];
  /** The loss of score that `noWorse` allows: 0.02 is two points. */
  readonly margin?: number;
  /** Named scores that must not get worse, beside the one that decides. */
  readonly keep?: readonly string[];
  /** The model that the candidate runs on. The judge stays the same for both sides. Default: the run's model. */
  readonly candidateModel?: ModelSource;
  /** The server of the candidate's model, where it is not the baseline's. */
  readonly candidateBaseUrl?: string;
}

export type CompareResult = Comparison & Finished & { readonly candidateModel: string };

/** A plain paired test on every row that is new to both prompts. It counts no look, so a regression gate stays as sharp however often it runs. */
export async function comparePrompts(
  context: EvaluateContext,
  sources: readonly [baseline: PromptSource, candidate: PromptSource],
  options: Hooked<CompareOptions>,
): Promise<CompareResult> {
  const { margin, by, keep, failOn = [] } = options;
  const gates = createGates(failOn, { comparing: true, margin });
  const baseline = await loadPromptFor(context, sources[0], options.model);
  const candidateId = async () =>
    (await candidateModelOf(context, await context.models.model(options.model), options)).id;
  const candidate = await loadPrompt(context, sources[1], candidateId);
  const prompts = [baseline.prompt, candidate.prompt];
  const run = await startRun(context, {
    ...options,
    model: baseline.model,
    name: options.task && (await nameOf(sources[0], baseline)),
  });
  const { servedBy } = candidate.prompt;
  const candidateModel = options.candidateModel ?? (servedBy && (await context.models.allowed(servedBy)));
  const model = await candidateModelOf(context, run.model, { ...options, candidateModel });
  // A verdict on another model than the one that will serve would pass for a proof.
  const elsewhere =
    otherModelWarning(baseline.prompt, run.model) ??
    (!options.candidateModel && otherModelWarning(candidate.prompt, model));
  if (elsewhere)
    throw new WhetstoneError("INVALID_ARGUMENT", elsewhere, {
      hint: "Name the models with --model and --candidate-model.",
    });
  const all = linkCopies(await loadRows(run, options.data, { ...options, prompts, gated: gates.names }));
  warnOfCopies(all, run.warn);
  const rows = await unseenRows(context, run, [baseline, candidate], all);

  checkComparison({ margin, by }, rows);
  const sides = [run.running(), run.running(model)] as const;
  await beginEvaluating(run, rows.length, [baseline, candidate], options);
  const [before, after] = await run.onCurrentModels(async () => {
    const first = await answerRows(baseline.prompt, { ...sides[0], rows });
    const second = await answerRows(candidate.prompt, { ...sides[1], rows });
    return askBothAgain([baseline.prompt, first, sides[0]], [candidate.prompt, second, sides[1]]);
  });
  const unused = run.task?.isOpaque && run.name !== undefined && unusedWarning([run.name], before.results);
  if (unused) run.warn(unused);
  const comparison = compareEvaluations(before, after, { margin, by, keep, scorer: run.scorer });
  const isSame = model === run.model && hashOf(baseline.prompt) === hashOf(candidate.prompt);
  return {
    ...gated(isSame ? asUnchanged(comparison) : comparison, gates),
    ...run.report(),
    run: options.hooks.id,
    candidateModel: model.id,
  };
}

/** A prompt loses nothing to itself, however few the rows, so an edit to a file's comments is within any margin. */
function asUnchanged(comparison: Comparison): Comparison {
  const { margin, doubt, errors, fixed, broken, harmed } = comparison;
  if (margin === 0 || doubt || errors + fixed.length + broken.length + harmed.length > 0) return comparison;
  const interval = [0, 0] as const;
  const scores = Object.entries(comparison.scores).map(([name, score]) => [name, { ...score, interval }]);
  return { ...comparison, interval, scores: Object.fromEntries(scores), noWorse: true, moreRows: undefined };
}

/** The rows that none of the prompts has learnt from, as an example or in a search. */
export async function unseenRows(
  context: EvaluateContext,
  run: Run,
  sides: readonly LoadedPrompt[],
  all: readonly Row[],
): Promise<Row[]> {
  const prompts = sides.map(({ prompt }) => prompt);
  const searched = withCopies(all, await wasSearchedFor(context, sides, run.warn));
  const examples = withCopies(all, isExampleOf(prompts, run.task?.inputs));
  const rows = all.filter((row) => !searched.has(row) && !examples.has(row));
  if (rows.length === 0) {
    const where =
      searched.size > 0
        ? "was seen by the search that found one of the prompts, or is an example in one"
        : "is among the prompts' own examples";
    throw new WhetstoneError("TOO_FEW_ROWS", `Every row ${where}.`, { hint: "Compare on other rows." });
  }
  if (searched.size > 0) {
    run.warn(
      `${searched.size} of the ${all.length} rows, or copies of them, were seen by the search that found one of the prompts, and are left out.`,
    );
  }
  const shown = all.length - rows.length - searched.size;
  if (shown > 0) run.warn(`${shown} of the ${all.length} rows are among a prompt's own examples, and are left out.`);
  return rows;
}

export async function candidateModelOf(
  context: Pick<EvaluateContext, "models">,
  main: Model,
  options: Pick<CompareOptions, "candidateModel" | "candidateBaseUrl">,
): Promise<Model> {
  const { candidateModel, candidateBaseUrl: baseUrl } = options;
  if (baseUrl === undefined) return candidateModel === undefined ? main : context.models.model(candidateModel);
  const spec = candidateModel ?? main.id;
  if (typeof spec === "string" && /^(openai|anthropic):/.test(spec)) {
    return resolveModel(spec, { ...context.models.optionsFor(spec), baseUrl });
  }
  throw new WhetstoneError("INVALID_ARGUMENT", "The candidate has a base URL, but its model runs on no server.", {
    hint: "Name the candidate's model as openai:NAME or anthropic:NAME.",
  });
}

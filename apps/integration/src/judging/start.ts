import { type BlindSide, type BlindTest, counted, hashOf, isWhetstoneError, type Model, WhetstoneError } from "@x/core";
import type { Row } from "@x/evaluator";
import { linkCopies, scorerNamed } from "@x/evaluator";
import { feedbackIdOf } from "@x/feedback";
import { withCopies } from "@x/improve";
import { type Judging, sourceOf } from "@x/judging";
import type { ModelSource } from "@x/models";
import type { Serving } from "@x/serving";
import type { Registry } from "@x/versioning";
import { unseenRows } from "../compare-prompts.js";
import type { EvaluateContext } from "../evaluate-prompt.js";
import { loadRows } from "../load-rows.js";
import { type DataRunOptions, startRun } from "../run.js";
import { type LoadedPrompt, loadPromptFor, nameOf, otherModelWarning, type PromptSource } from "../sources.js";
import { executionsIn, type RecordedContext, userColumn } from "./recorded.js";

export interface StartJudgingOptions
  extends Pick<DataRunOptions, "data" | "group" | "model" | "task" | "judge" | "seed" | "onWarning"> {
  /** The model that the candidate runs on. Default: the one that it is `servedBy`, else the baseline's. */
  readonly candidateModel?: ModelSource;
  /** A scorer's text, such as `number`. Two answers that it takes for each other need no judgment. */
  readonly scorer?: string;
  /** Ends the test once the candidate is proven to lose less than this. */
  readonly margin?: number;
  /** Has the `judge` model choose by this rubric, in place of people. */
  readonly rubric?: string;
}

/** What decides a test's answers, beside its two versions and models. */
export interface JudgingSetup extends Pick<StartJudgingOptions, "scorer" | "rubric" | "seed"> {
  /** A hash for each side's server. */
  readonly servers: readonly string[];
  readonly task?: string;
  /** The inputs are users', so their answers are kept only where they can be erased. */
  readonly isPrivate: boolean;
}

export type JudgingContext = EvaluateContext &
  RecordedContext & { readonly judging: Judging<JudgingSetup>; readonly serving: Pick<Serving, "flush"> };

export const serverOf = ({ id, endpoint }: Model) => (id.startsWith("local:") ? "" : hashOf(endpoint ?? ""));
export const taskOf = ({ task }: { task?: { id?: string } }) => task && hashOf(task.id ?? String(task));

/** Reads and checks the inputs of a test of `prompts`. Nothing is stored yet. */
export async function loadInputs(context: JudgingContext, prompts: LoadedPrompt[], options: StartJudgingOptions) {
  const { data, scorer } = options;
  if (scorer !== undefined) {
    const { needsExpected, calls } = await scorerNamed(scorer, { noFiles: true });
    if (!needsExpected || calls) {
      throw new WhetstoneError("INVALID_ARGUMENT", "This scorer cannot tell whether two answers are the same.", {
        hint: "Choose one that compares with an answer, such as exact, number or fields. For a model's choice, use --rubric.",
      });
    }
  }
  const run = await startRun(context, { ...options, scorer: () => ({ score: 1 }) });
  const binding = { prompts: prompts.map(({ prompt }) => prompt), group: options.group, storing: true };
  const recorded = await executionsIn(context, data, binding.prompts, run.warn);
  const rows = await loadRows(run, recorded ?? data, binding);
  return {
    run,
    rows,
    source: recorded ? `${recorded.file} ${options.group ?? ""}` : sourceOf(rows),
    isRecorded: recorded !== undefined,
  };
}

/** The inputs that are neither among the rows that a search learns from, nor copies of them. */
export function unlearntInputs(inputs: readonly Row[], seen: readonly Row[]): Row[] {
  const linked = linkCopies([...inputs, ...seen.map((row) => ({ ...row, expected: undefined }))]);
  const keys = new Set(seen.map(({ key }) => key));
  const learnt = withCopies(linked, ({ key }) => keys.has(key));
  const others = linked.slice(0, inputs.length).filter((row) => !learnt.has(row));
  if (others.length > 0) return others;
  throw new WhetstoneError("TOO_FEW_ROWS", "Every input is among the rows that the search learns from.", {
    place: { field: "inputs" },
    hint: "Give --inputs other texts than --data has.",
  });
}

/** @param seen Rows that a search learnt from, whose copies must judge nothing. */
export async function startJudging(
  context: JudgingContext,
  sources: readonly [PromptSource, PromptSource],
  options: StartJudgingOptions,
  seen: readonly Row[] = [],
): Promise<BlindTest> {
  const { models, registry } = context;
  const { scorer, rubric, seed, margin } = options;
  const baseline = await loadPromptFor(context, sources[0], options.model);
  const own = await loadPromptFor(context, sources[1], options.candidateModel);
  const candidate = own.model ? own : await loadPromptFor(context, sources[1], baseline.model);
  const sides = [baseline, candidate];
  const {
    run,
    rows: all,
    source,
    isRecorded,
  } = await loadInputs(context, sides, { ...options, model: baseline.model });
  const theirs = await models.model(candidate.model);
  const elsewhere = otherModelWarning(baseline.prompt, run.model) ?? otherModelWarning(candidate.prompt, theirs);
  if (elsewhere)
    throw new WhetstoneError("INVALID_ARGUMENT", elsewhere, {
      hint: "Name the models with --model and --candidate-model.",
    });

  const others = unlearntInputs(all, seen);
  if (others.length < all.length)
    run.warn(`Left out ${counted(all.length - others.length, "input")} for being like a row that the search saw.`);
  const rows = await unseenRows(context, run, sides, others);

  const name = baseline.version?.name ?? candidate.version?.name ?? (await nameOf(sources[0], baseline));
  const first = await storedSide(registry, baseline, { name, model: run.model });
  const ownersOf = ({ columns }: Row) => ({
    user: isRecorded ? (columns[userColumn] as string | undefined) : undefined,
    feedback: feedbackIdOf(columns) || undefined,
  });
  return context.judging.start({
    ...{ rows, source, margin, ownersOf, warn: run.warn },
    baseline: first,
    candidate: await storedSide(registry, candidate, { name, model: theirs, parent: first.version }),
    judgedBy: rubric === undefined ? undefined : run.judge.id,
    setup: {
      ...{ scorer, rubric, seed: seed || undefined, task: taskOf(run), servers: [run.model, theirs].map(serverOf) },
      isPrivate: isRecorded || all.some((row) => ownersOf(row).feedback),
    },
  });
}

/** A prompt from a file is stored, so that others can go on with the test. That changes nothing that is served. */
async function storedSide(
  registry: Registry,
  { stored, version, name: file }: LoadedPrompt,
  { name, model, parent }: { name?: string; model: Model; parent?: string },
): Promise<BlindSide> {
  if (name === undefined)
    throw new WhetstoneError("INVALID_ARGUMENT", "Commit one of the two prompts, so that they have a name.");
  const versions = await registry.log(name).catch((error) => {
    if (!isWhetstoneError(error, "NOT_FOUND")) throw error;
    return [];
  });
  const found =
    version ??
    versions.find(({ contentHash }) => contentHash === hashOf(stored)) ??
    (await registry.commit(name, stored, {
      parent,
      advance: versions.length === 0,
      message: `${file ?? "Given"}, for a blind test`,
    }));
  return { name: found.name, version: found.id, number: found.number, model: model.id };
}

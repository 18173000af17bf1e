import { createHash } from "node:crypto";
import { basename } from "node:path";
import type { Prompt, RunRecipe, Store } from "@x/core";
import { shortHash, sourceRowColumn } from "@x/core";
import type { Datasets } from "@x/datasets";
import type { Scorer, Table } from "@x/evaluator";
import { asSet, idOf } from "@x/evaluator";
import type { DataSource, Run, RunControls } from "@x/improve";
import { createRun } from "@x/improve";
import type { CallSettings, ModelCatalog, ModelSource } from "@x/models";
import type { RunHooks, Subject } from "@x/runs";
import type { TaskSource, UserCode } from "@x/tasks";
import type { Settings } from "./config/settings.js";
import { heldIn } from "./feedback/held-examples.js";
import type { UsedFeedback, UsedFeedbackContext } from "./feedback/used-feedback.js";
import { trackFeedback } from "./feedback/used-feedback.js";
import type { ScorerChoice } from "./scorers.js";
import { chooseScorer } from "./scorers.js";
import type { SourceContext } from "./sources.js";
import { namesFor } from "./task-names.js";

/** What `evaluate`, `compare` and `improve` have in common. */
export interface DataRunOptions extends RunControls {
  /** A file, records, or a stored `dataset:NAME` or `dataset:NAME@NUMBER`. */
  readonly data: DataSource;
  /** The answer column. Default: `expected`. */
  readonly expected?: string;
  /** A column whose equal values mark related rows. */
  readonly group?: string;
  /** A function, or a text as `--scorer` takes it, which can name a file to run. Default: the data's assertions, else `exact`. */
  readonly scorer?: string | Scorer;
  /** Several, in place of `scorer`: a list, in which a text may begin with `NAME=`, or scorers by their names. */
  readonly scorers?: readonly (string | Scorer)[] | Readonly<Record<string, string | Scorer>>;
  /** The name of the score that decides. Default: the last scorer's. */
  readonly primary?: string;
  /** Conditions as `--fail-on` takes them. The result's `gates` say which failed. */
  readonly failOn?: readonly string[];
  /** Lets the JavaScript and Python in promptfoo's files run, with your rights. */
  readonly allowCode?: boolean;
  /** Default: the facade's model. */
  readonly model?: ModelSource;
  /** Your own pipeline, in place of one model call a row: a function, the path of a file that has one, or a `{ command }`. */
  readonly task?: TaskSource;
  /** The model that scorers consult, on the same budget. Default: the run's model. */
  readonly judge?: ModelSource;
}

export interface RunContext extends UsedFeedbackContext, Pick<SourceContext, "registry"> {
  readonly store: Pick<Store, "answers" | "feedback">;
  readonly models: ModelCatalog;
  readonly calls: CallSettings;
  readonly datasets: Pick<Datasets, "get">;
  readonly settings: Settings;
  /** Runs the user's tasks and scorers until the run ends. A run from a request has none. */
  readonly code?: UserCode;
}

/** A run whose rows may come from users, and whose scorer may depend on them. */
export interface DataRun extends Run, Pick<ScorerChoice, "scorerFor"> {
  /** Must be shown the prompts and rows before the first call, so that its answers can be erased. */
  readonly feedback: UsedFeedback;
  readonly datasets: RunContext["datasets"];
  readonly settings: Settings;
  readonly seed?: number;
  /** The tables that it has read. */
  readonly tables: Table[];
}

type RunSettings = Omit<DataRunOptions, "data"> & {
  /** The texts came from a request, so they may name no file. */ readonly noFiles?: boolean;
  readonly hooks?: RunHooks;
  readonly criteria?: string;
  /** The rows are users' text that no feedback stands for, so a stored answer could not be erased with them. */
  readonly isPrivate?: boolean;
  /** What a task calls the prompt. */
  readonly name?: string;
};

/** Finds the models, task and scorer that the options name. */
export async function startRun(context: RunContext, options: RunSettings): Promise<DataRun> {
  const { models, calls, store, code } = context;
  const model = await models.model(options.model);
  const task = options.task === undefined ? undefined : await code?.task(options.task);
  const judge = options.judge === undefined ? model : await models.model(options.judge);
  const warn = (warning: string): void => run.warn(warning);
  const feedback = trackFeedback(context, warn);
  const { scorer, scorerFor } = await chooseScorer(models, options, {
    model,
    warn,
    code,
    embedderOf: (name) => run.embedder(name),
  });
  const run = createRun({
    ...options,
    ...{ model, task, judge, scorer, calls },
    cache: options.isPrivate ? undefined : feedback.answers,
    modelNames: store.answers,
    embedders: models.embedder,
    allowance: options.hooks?.allowance,
    ...namesFor(context, { model, name: options.name, feedback, warn }),
  });
  return Object.assign(run, {
    feedback,
    scorerFor,
    datasets: context.datasets,
    settings: context.settings,
    seed: options.seed,
    tables: [],
  });
}

/** Tells the stored run that its input has passed every check. */
export function beginRun(
  hooks: RunHooks,
  run: DataRun,
  prompts: readonly Subject[],
  overrides: Partial<RunRecipe> = {},
): Promise<void> {
  const { model, warn, report } = run;
  const recipe = () => ({
    ...recipeOf(
      run,
      prompts.map(({ prompt }) => prompt),
    ),
    ...overrides,
  });
  return hooks.begin(
    { model, warn, report, recipe, sources: () => [...run.feedback.ids], checkBudget: () => void run.running() },
    prompts.map((each) => ({ sources: heldIn(each.prompt).held.map(({ feedbackId }) => feedbackId), ...each })),
  );
}

function recipeOf(
  { tables, scorer, judge, task, seed = 0, repeat = 1, maxSteps }: DataRun,
  prompts: readonly Prompt[],
): RunRecipe {
  const { members, primary } = asSet(scorer);
  const hash = createHash("sha256");
  for (const { records } of tables)
    for (const { values } of records) hash.update(JSON.stringify({ ...values, [sourceRowColumn]: undefined }));
  const files = tables.flatMap(({ file }) =>
    file === undefined ? [] : file.startsWith("dataset:") ? file : basename(file),
  );
  return {
    data: {
      source: files.join(" and ") || undefined,
      rows: tables.reduce((rows, { records }) => rows + records.length, 0),
      hash: hash.digest("hex").slice(0, 12),
    },
    scorers: Object.fromEntries(Object.entries(members).map(([name, member]) => [name, shortHash(idOf(member))])),
    primary,
    prompts: prompts.map(shortHash),
    judge: scorer.calls ? judge.id : undefined,
    task: task && shortHash(task.id ?? String(task)),
    ...{ seed, repeat, maxSteps },
  };
}

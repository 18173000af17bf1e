import type { Store } from "@x/core";
import type { Scorer, Task } from "@x/evaluator";
import type { DataSource, Run, RunControls } from "@x/improve";
import { createRun } from "@x/improve";
import type { CallSettings, ModelCatalog, ModelSource } from "@x/models";
import type { RunHooks } from "@x/runs";
import { heldIn } from "./feedback/held-examples.js";
import type { UsedFeedback, UsedFeedbackContext } from "./feedback/used-feedback.js";
import { trackFeedback } from "./feedback/used-feedback.js";
import { loadTask } from "./load-task.js";
import type { ScorerChoice } from "./scorers.js";
import { chooseScorer } from "./scorers.js";
import type { LoadedPrompt } from "./sources.js";

/** What `evaluate`, `compare` and `improve` have in common. */
export interface DataRunOptions extends RunControls {
  readonly data: DataSource;
  /** The answer column. Default: `expected`. */
  readonly expected?: string;
  /** A column whose equal values mark related rows. */
  readonly group?: string;
  /** A function, or a text as `--scorer` takes it, which can name a file to run. Default: the data's assertions, else `exact`. */
  readonly scorer?: string | Scorer;
  /** Default: the facade's model. */
  readonly model?: ModelSource;
  /** Your own pipeline, in place of one model call a row: a function, or the path of a file that exports one. */
  readonly task?: string | Task;
  /** The model that scorers consult, on the same budget. Default: the run's model. */
  readonly judge?: ModelSource;
}

export interface RunContext extends UsedFeedbackContext {
  readonly store: Pick<Store, "answers" | "feedback">;
  readonly models: ModelCatalog;
  readonly calls: CallSettings;
}

/** A run whose rows may come from users, and whose scorer may depend on them. */
export interface DataRun extends Run, Pick<ScorerChoice, "scorerFor"> {
  /** Must be shown the prompts and rows before the first call, so that its answers can be erased. */
  readonly feedback: UsedFeedback;
}

type RunSettings = Omit<DataRunOptions, "data"> & { readonly hooks?: RunHooks; readonly criteria?: string };

/** Finds the models, task and scorer that the options name. */
export async function startRun(context: RunContext, options: RunSettings): Promise<DataRun> {
  const { models, calls, store } = context;
  const model = await models.model(options.model);
  const task = typeof options.task === "string" ? await loadTask(options.task) : options.task;
  const judge = options.judge === undefined ? model : await models.model(options.judge);
  const warn = (warning: string): void => run.warn(warning);
  const feedback = trackFeedback(context, warn);
  const { scorer, scorerFor } = await chooseScorer(models, options, { model, warn });
  const run = createRun({
    ...options,
    ...{ model, task, judge, scorer, calls },
    cache: feedback.answers,
    modelNames: store.answers,
    retrievers: models.retrievers,
    allowance: options.hooks?.allowance,
  });
  return Object.assign(run, { feedback, scorerFor });
}

/** Tells the stored run that its input has passed every check. */
export function beginRun(hooks: RunHooks, run: DataRun, prompts: readonly LoadedPrompt[]): Promise<void> {
  const { model, warn, report } = run;
  return hooks.begin(
    { model, warn, report, sources: () => [...run.feedback.ids], checkBudget: () => void run.running() },
    prompts.map((each) => ({ ...each, sources: heldIn(each.prompt).held.map(({ feedbackId }) => feedbackId) })),
  );
}

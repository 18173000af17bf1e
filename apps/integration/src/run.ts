import {
  type Budget,
  type BudgetLimits,
  costOf,
  createBudget,
  type Model,
  type ModelResponse,
  type RunProgress,
} from "@x/core";
import type { RunOptions, Scorer, Task } from "@x/evaluator";
import { manageModel, type PaceNotice } from "@x/models";
import { dotpromptEngine } from "@x/versioning";
import { type AnsweredBy, watchAnsweredBy } from "./answered-by.js";
import type { Context, ModelSource } from "./context.js";
import { feed } from "./feed-metrics.js";
import { type Involvement, involvement } from "./feedback/involvement.js";
import { loadTask } from "./load-task.js";
import type { RunHooks } from "./runs/hooks.js";
import { chooseScorer, type ScorerChoice } from "./scorers.js";
import type { DataSource } from "./sources.js";
import { strategyTask } from "./strategy/answer.js";

const cutAnswers =
  'Some answers reached their limit of tokens, and are scored as they stand. If they need more room, raise "maxTokens".';

export interface Progress extends RunProgress {
  /** Present while the provider's rate limit slows the calls, or an outage pauses them. */
  readonly pace?: PaceNotice;
}

/** What `evaluate`, `compare` and `improve` have in common. */
export interface DataRunOptions {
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
  /** Bounds every request to a model, but for those that the provider turned away unbilled. */
  readonly budget?: BudgetLimits;
  /** Another seed draws other candidates and new answers from the model. It never changes the split. Default: 0. */
  readonly seed?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Hears each of the result's `warnings` as it arises, which is mostly before any call is spent. */
  readonly onWarning?: (warning: string) => void;
}

export type RunSettings = Omit<DataRunOptions, "data"> & { readonly hooks?: RunHooks; readonly criteria?: string };

/** What a run used. */
export interface RunReport {
  readonly model: string;
  /** Requests sent to a model, but for those that the provider turned away unbilled. */
  readonly calls: number;
  /** Answers that came from the cache instead. */
  readonly cachedCalls: number;
  readonly tokens: number;
  /** In US dollars; `null` where a price is unknown. */
  readonly cost: number | null;
  readonly seconds: number;
  readonly warnings: readonly string[];
}

/** The state of one `evaluate`, `compare` or `improve`. */
export interface Run extends ScorerChoice, Pick<RunOptions, "strategyTask"> {
  readonly model: Model;
  readonly task?: Task;
  /** The same for every model that the run tries; `model` unless another was named. */
  readonly judge: Model;
  readonly budget: Budget;
  /** Must be shown the prompts and rows before the first call, so that its answers can be erased. */
  readonly feedback: Involvement;
  /** The requests so far that were answered, and those that drew on the budget but timed out or broke off. */
  readonly attempts: { readonly answered: number; readonly wasted: number };
  /** Options for the evaluator and the optimiser, with `model` and the judge cached, retried and drawing on `budget`. */
  running(model?: Model, budget?: Budget): RunOptions;
  /** Runs `work`, and once more if it used answers of a model that has since been replaced behind its name. */
  onCurrentModels<T>(work: () => Promise<T>): Promise<T>;
  warn(warning: string): void;
  /** Starts a phase, after which the run expects at most `answersLeft` more answers. */
  enter(phase: Progress["phase"], answersLeft: number): void;
  report(): RunReport;
}

/** Keeps the samples of one seed apart from those of the next. */
const samplesPerSeed = 1_000_000;

export async function startRun(context: Context, options: RunSettings): Promise<Run> {
  const { concurrency = 8, retries, timeoutMs } = context.options;
  const { clock } = context;
  const { seed = 0, signal } = options;
  const main = await context.model(options.model);
  const task = typeof options.task === "string" ? await loadTask(options.task) : options.task;
  const judge = options.judge === undefined ? main : await context.model(options.judge);
  const allowance = options.hooks?.allowance;
  const budget = allowance?.budget ?? createBudget(options.budget ?? {});
  const started = performance.now();
  const warnings: string[] = [];
  const progress = { phase: "evaluate" as Progress["phase"], done: 0, cached: 0, total: 0 };
  const attempts = { answered: 0, wasted: 0 };
  let pace: PaceNotice | undefined;
  const answeredBy = new Map<string, AnsweredBy>();
  let cost: number | null = 0;
  const feedback = involvement(context, warn);
  const choice = await chooseScorer(context, options, { model: main, warn });

  function warn(warning: string): void {
    warnings.push(warning);
    options.onWarning?.(warning);
  }

  function warnOnce(warning: string): void {
    if (!warnings.includes(warning)) warn(warning);
  }

  function showProgress(): void {
    options.onProgress?.({ ...progress, total: Math.max(progress.total, progress.done), ...(pace && { pace }) });
  }

  function count(
    model: string,
    { cached, response, wasted }: { cached: boolean; response?: ModelResponse; wasted?: boolean },
  ): void {
    feed(context.options.metrics, (to) => to.recordModelCall({ model, cached, response }));
    if (wasted) attempts.wasted++;
    if (!response) return;
    progress.done++;
    if (cached) progress.cached++;
    else {
      attempts.answered++;
      cost = cost === null || response.cost === undefined ? null : cost + response.cost;
    }
    showProgress();
  }

  function onPace(notice?: PaceNotice): void {
    const isNews = notice?.state === "paused" || notice?.state !== pace?.state;
    pace = notice;
    if (isNews) showProgress();
  }

  function manage(source: Model, share: Budget): Model {
    const cache = feedback.answers;
    const onCall = count.bind(undefined, source.id);
    const name = `${source.id} ${source.endpoint}`;
    const names = answeredBy.get(name) ?? watchAnsweredBy(source, context.store.answers, warn);
    answeredBy.set(name, names);
    const managed = manageModel(allowance?.guard(source) ?? source, {
      cache,
      isOutdated: names.isOutdated,
      paced: { onPace },
      budget: share,
      concurrency,
      retries,
      timeoutMs,
      clock,
      onCall,
    });
    return {
      ...managed,
      async generate(request, call) {
        const sample = seed * samplesPerSeed + (request.sample ?? 0);
        const response = await managed.generate({ ...request, sample }, { ...call, onWarning: warnOnce });
        await names.note(response);
        if (response.finishReason === "length" && response.text && !request.wholeReply) warnOnce(cutAnswers);
        // A cached answer is priced anew, so that both sides of a comparison stand at today's prices.
        const { cached, usage } = response;
        return cached && usage && source.price ? { ...response, cost: costOf(usage, source.price) } : response;
      },
    };
  }

  return {
    model: main,
    task,
    strategyTask,
    judge,
    get scorer() {
      return choice.scorer;
    },
    scorerFor: choice.scorerFor,
    budget,
    feedback,
    attempts,
    running(source = main, share = budget) {
      const model = manage(source, share);
      const judging = judge === source ? model : manage(judge, share);
      return {
        model,
        task,
        strategyTask,
        judge: judging,
        scorer: choice.scorer,
        retrievers: context.retrievers,
        dotprompt: dotpromptEngine,
        concurrency,
        retryLost: retries !== 0,
        signal,
      };
    },
    async onCurrentModels(work) {
      const usedOutdated = () => [...answeredBy.values()].filter((names) => names.usedOutdated()).length > 0;
      // Answers that were used before this work began are not its concern.
      usedOutdated();
      const [before, result] = [progress.done, await work()];
      if (!usedOutdated()) return result;
      warnOnce("Another model now answers under the same name, so the earlier answers are asked for again.");
      progress.total += progress.done - before;
      return work();
    },
    warn,
    enter(phase, answersLeft) {
      Object.assign(progress, { phase, total: progress.done + answersLeft });
      showProgress();
    },
    report() {
      const { calls, tokens } = budget.spent;
      return {
        model: main.id,
        calls,
        cachedCalls: progress.cached,
        tokens,
        cost,
        seconds: Math.round(performance.now() - started) / 1000,
        warnings,
      };
    },
  };
}

import type {
  AnswerCache,
  Budget,
  BudgetLimits,
  Embedder,
  Model,
  ModelResponse,
  RetrieverLookup,
  RunProgress,
} from "@x/core";
import { costOf, createBudget, parsed } from "@x/core";
import type { ProgramOptions, RunOptions, Scorer, Task } from "@x/evaluator";
import { exactMatch } from "@x/evaluator";
import type { CallSettings, PaceNotice } from "@x/models";
import { manageEmbedder, manageModel, memoryCache, resolveEmbedder, retrieverLookup } from "@x/models";
import { dotpromptEngine } from "@x/versioning";
import * as z from "zod";
import type { AnsweredBy } from "./answered-by.js";
import { watchAnsweredBy } from "./answered-by.js";

const cutAnswers =
  'Some answers reached their limit of tokens, and are scored as they stand. If they need more room, raise "maxTokens" in the settings.';

export interface Progress extends RunProgress {
  /** Present while the provider's rate limit slows the calls, or an outage pauses them. */
  readonly pace?: PaceNotice;
}

/** What any run may be given. */
export interface RunControls {
  /** Bounds every request to a model, but for those that the provider turned away unbilled. */
  readonly budget?: BudgetLimits;
  /** Another seed draws other candidates and new answers from the model. It never changes the split. Default: 0. */
  readonly seed?: number;
  /** How often each row is answered. A row's repeats are averaged, and are one piece of evidence. Default: 1. */
  readonly repeat?: number;
  /** The most replies with calls of tools on a row that has `tool_results`. Default: 5. */
  readonly maxSteps?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Hears each of the result's `warnings` as it arises, which is mostly before any call is spent. */
  readonly onWarning?: (warning: string) => void;
}

export interface RunSetup extends RunControls, Pick<ProgramOptions, "name" | "promptNamed" | "modelNamed"> {
  readonly model: Model;
  /** Default: `exactMatch()`. */
  readonly scorer?: Scorer;
  /** Your own pipeline, in place of one model call a row. */
  readonly task?: Task;
  /** The model that scorers consult, on the same budget. Default: `model`. */
  readonly judge?: Model;
  /** Keeps answers, so that a repeated or resumed run is free. Default: in memory, for this run. */
  readonly cache?: AnswerCache;
  /** Keeps which models lately answered behind each name. Default: `cache`. */
  readonly modelNames?: AnswerCache;
  /** Stands in for the run's own retrievers. Their embeddings are then not cached, counted or budgeted. */
  readonly retrievers?: RetrieverLookup;
  /** Finds the embedder of a name such as `openai:NAME`. Default: `resolveEmbedder`. */
  readonly embedders?: (name: string) => Promise<Embedder>;
  readonly calls?: CallSettings;
  /** Stands in for `budget`, where processes share one. `guard` charges a model's calls to it. */
  readonly allowance?: { readonly budget: Budget; guard(model: Model): Model };
}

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
  /** Present where a server was asked for embeddings. Their tokens and cost are part of the totals too. */
  readonly embeddings?: { readonly texts: number; readonly cached: number; readonly tokens: number };
  readonly seconds: number;
  readonly warnings: readonly string[];
}

/** The models, budget, progress and warnings that the steps of one evaluation or improvement share. */
export interface Run {
  /** It may be replaced until the first call, since the data can decide it. */
  scorer: Scorer;
  /** Set once the rows turn out to have results of tools. */
  maxSteps?: number;
  readonly repeat?: number;
  readonly retrievers: RetrieverLookup;
  readonly model: Model;
  /** One that declares nothing is replaced by one that has its columns, and then its calls. */
  task?: Task;
  /** The name under which a task asks for the prompt, and the baseline's other prompts. */
  name?: string;
  beside?: ProgramOptions["beside"];
  /** The same for every model that the run tries; `model` unless another was named. */
  readonly judge: Model;
  readonly budget: Budget;
  /** The requests so far that were answered, and those that drew on the budget but timed out or broke off. */
  readonly attempts: { readonly answered: number; readonly wasted: number };
  /** Options for the evaluator and the optimiser, with `model` and the judge cached, retried and drawing on `budget`. */
  running(model?: Model, budget?: Budget): RunOptions;
  /** A server's embedder is cached and draws on the budget. A local one is free. */
  embedder(name: string): Promise<Embedder>;
  /** Runs `work`, and once more if it used answers of a model that has since been replaced behind its name. */
  onCurrentModels<T>(work: () => Promise<T>): Promise<T>;
  warn(warning: string): void;
  /** Starts a phase, after which the run expects at most `answersLeft` more answers. */
  enter(phase: Progress["phase"], answersLeft: number): void;
  report(): RunReport;
}

/** Keeps the samples of one seed apart from those of the next. */
const samplesPerSeed = 1_000_000;

const limit = z.custom<number>((value) => typeof value === "number", "Give a number").optional();
/** A limit under a wrong name would be no limit. */
const controlsSchema = z.object({
  budget: z.strictObject({ calls: limit, tokens: limit, cost: limit }).optional(),
  repeat: z.int().min(1).max(100).optional(),
  maxSteps: z.int().min(1).max(100).optional(),
});

export function createRun(options: RunSetup): Run {
  parsed(controlsSchema, options);
  const { concurrency = 8, retries, timeoutMs, clock = Date.now, onCall: tell } = options.calls ?? {};
  const { model: main, judge = main, task, seed = 0, signal, allowance, embedders = resolveEmbedder } = options;
  const { retrievers = retrieverLookup({}, embedder) } = options;
  const { cache = memoryCache(), modelNames = cache } = options;
  const budget = allowance?.budget ?? createBudget(options.budget ?? {});
  const started = performance.now();
  const warnings: string[] = [];
  const progress = { phase: "evaluate" as Progress["phase"], done: 0, cached: 0, total: 0 };
  const attempts = { answered: 0, wasted: 0 };
  let pace: PaceNotice | undefined;
  const answeredBy = new Map<string, AnsweredBy>();
  let cost: number | null = 0;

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
    tell?.({ model, cached, response });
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

  const embedded = { texts: 0, cached: 0, tokens: 0 };
  async function embedder(name: string): Promise<Embedder> {
    if (name.startsWith("local:")) return embedders(name);
    return manageEmbedder(await embedders(name), {
      cache,
      budget,
      onWarning: warnOnce,
      onUse(use) {
        for (const measure of ["texts", "cached", "tokens"] as const) embedded[measure] += use[measure];
        cost = cost === null || use.cost === undefined ? null : cost + use.cost;
      },
    });
  }

  function manage(source: Model, share: Budget): Model {
    const onCall = count.bind(undefined, source.id);
    const name = `${source.id} ${source.endpoint}`;
    const names = answeredBy.get(name) ?? watchAnsweredBy(source, modelNames, warn);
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

  const run: Run = {
    model: main,
    task,
    name: options.name,
    judge,
    scorer: options.scorer ?? exactMatch(),
    repeat: options.repeat,
    retrievers,
    embedder,
    budget,
    attempts,
    running(source = main, share = budget) {
      const model = manage(source, share);
      const judging = judge === source ? model : manage(judge, share);
      const { promptNamed, modelNamed } = options;
      const others = new Map<string, Promise<Model>>();
      return {
        model,
        task: run.task,
        name: run.name,
        beside: run.beside,
        promptNamed,
        modelNamed:
          modelNamed &&
          ((name) => {
            const other =
              others.get(name) ?? modelNamed(name).then((found) => (found === source ? model : manage(found, share)));
            others.set(name, other);
            return other;
          }),
        judge: judging,
        scorer: run.scorer,
        repeat: run.repeat,
        maxSteps: run.maxSteps,
        retrievers,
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
        ...(embedded.texts + embedded.cached > 0 && { embeddings: { ...embedded } }),
        seconds: Math.round(performance.now() - started) / 1000,
        warnings,
      };
    },
  };
  return run;
}

import { createRenderer, type Message, type PromptInput, refuseSystemTurns, type Variables } from "@x/core";
import type { SearchRun, Strategy } from "@x/search";
import type { StoreTools } from "@x/store";
import {
  type CommitOptions,
  checkInput,
  dotpromptEngine,
  type Registry,
  type RollbackOptions,
  readPromptFile,
  type Version,
} from "@x/versioning";
import { type CheckJudgeOptions, type CheckJudgeResult, checkJudgeOn } from "./check-judge.js";
import { type CompareOptions, type CompareResult, comparePrompts } from "./compare-prompts.js";
import { openContext, type WhetstoneOptions } from "./context.js";
import { diff } from "./diff.js";
import { draftRows, type ExamplesOptions, type ExamplesResult } from "./draft-rows.js";
import { type EvaluateOptions, type EvaluateResult, evaluatePrompt } from "./evaluate-prompt.js";
import { type Explanation, explain } from "./explain.js";
import { measured } from "./feed-metrics.js";
import { type FeedbackMembers, feedbackMembers } from "./feedback/members.js";
import { type ServerMembers, serverMembers } from "./for-server.js";
import { estimate, type ImproveEstimate } from "./improve/estimate.js";
import { improve } from "./improve/improve.js";
import type { ImproveOptions, ImproveResult } from "./improve/options.js";
import { createKeys, type Keys } from "./keys/keys.js";
import { type LabelMove, withWarning } from "./langfuse/prompts/warning.js";
import { type MoveOptions, promote } from "./promote.js";
import type { AnyPrompts, ArgumentsFor, PromptName, PromptRef, SourceIn } from "./prompt-types.js";
import { type Reviews, reviewsOf } from "./review/members.js";
import { type RolloutMembers, rolloutMembers } from "./rollout/members.js";
import { runDirectly } from "./runs/direct.js";
import { type Runs, runsOf } from "./runs/members.js";
import { type StoredSearchOptions, searchWithStore } from "./search-with-store.js";
import { type ServingMembers, servingMembers } from "./serving/members.js";
import { loadPrompt, type PromptSource } from "./sources.js";
import { wholeStore } from "./whole-store.js";
import { type WorkerMembers, workerMembers } from "./worker/members.js";

/** @typeParam Prompts What `whetstone types` writes. With it, a wrong name or variable does not compile. */
export interface Whetstone<Prompts = AnyPrompts>
  extends FeedbackMembers,
    ServingMembers<Prompts>,
    RolloutMembers,
    WorkerMembers,
    StoreTools {
  /** Everything about stored prompts that has no shortcut here. */
  readonly prompts: Registry;
  /** What `evaluate`, `compare` and `improve` leave in the store, and the queue for workers. */
  readonly runs: Runs;
  /** The queue of answers that wait for a person. */
  readonly reviews: Reviews;
  /** The keys that open a server on this store. */
  readonly keys: Keys;
  /** For `@x/server` alone, and may change with it in any release. */
  readonly forServer: ServerMembers;
  /** Stores a version. A string is the prompt's text. */
  commit(name: string, prompt: PromptInput | { file: string }, options?: CommitOptions): Promise<Version>;
  render<Source extends SourceIn<Prompts>>(
    prompt: Source,
    ...variables: ArgumentsFor<Prompts, Source>
  ): Promise<readonly Message[]>;
  /** Renders for the facade's model, and says which variant gave each part. */
  explain<Source extends SourceIn<Prompts>>(
    prompt: Source,
    ...variables: ArgumentsFor<Prompts, Source>
  ): Promise<Explanation>;
  diff(from: SourceIn<Prompts>, to: SourceIn<Prompts>): Promise<string>;
  evaluate(prompt: SourceIn<Prompts>, options: EvaluateOptions): Promise<EvaluateResult>;
  compare(baseline: SourceIn<Prompts>, candidate: SourceIn<Prompts>, options: CompareOptions): Promise<CompareResult>;
  /** Measures how far a scorer agrees with the labels of recorded answers. */
  checkJudge(options: CheckJudgeOptions): Promise<CheckJudgeResult>;
  /** Has the model draft rows for a prompt that has none. They are marked as model-labelled. */
  draftExamples(prompt: SourceIn<Prompts>, options: ExamplesOptions): Promise<ExamplesResult>;
  /** Searches for a better prompt, tests it on rows that the search never saw, and stores it. */
  improve(prompt: SourceIn<Prompts>, options: ImproveOptions): Promise<ImproveResult>;
  /** The calls and cost to expect of `improve` with these options. It calls no model and stores nothing. */
  estimate(prompt: SourceIn<Prompts>, options: ImproveOptions): Promise<ImproveEstimate>;
  /** Runs a strategy of `@x/search`, whose queries may use stored prompts. Each use is recorded as an execution. */
  search<T>(strategy: () => Strategy<T>, options?: StoredSearchOptions): SearchRun<T>;
  /** Moves a label to a stored `name`, `name@label` or `name@id`. */
  promote(ref: PromptRef<Prompts>, options?: MoveOptions): Promise<LabelMove>;
  /** Moves a label back to where it was before. */
  rollback(name: PromptName<Prompts>, options?: RollbackOptions): Promise<LabelMove>;
  close(): Promise<void>;
}

export function createWhetstone<Prompts = AnyPrompts>(options?: WhetstoneOptions): Promise<Whetstone<Prompts>>;
export async function createWhetstone(options: WhetstoneOptions = {}): Promise<Whetstone> {
  const context = await openContext(options);
  const { registry, retrievers, store } = context;
  let closed: Promise<void> | undefined;
  async function close(): Promise<void> {
    try {
      while (context.closing.length > 0) await context.closing.pop()?.();
    } finally {
      if (!options.db || typeof options.db === "string") await store.close();
    }
  }
  return {
    prompts: registry,
    runs: runsOf(context),
    reviews: reviewsOf(context),
    keys: createKeys(store.documents, context.clock),
    ...feedbackMembers(context),
    ...servingMembers(context),
    ...rolloutMembers(context),
    ...workerMembers(context),
    forServer: serverMembers(context),
    async commit(name, prompt, details) {
      // A commit takes its includes from the store, so that each names a version that exists.
      const isFile = typeof prompt !== "string" && "file" in prompt;
      return registry.commit(name, isFile ? await readPromptFile(prompt.file) : prompt, details);
    },
    async render(source: PromptSource, variables: Variables = {}) {
      const { prompt } = await loadPrompt(context, source, context.modelId);
      refuseSystemTurns(prompt, variables, (await context.settings.read()).screening.trusted);
      await checkInput(prompt, variables);
      const renderer = await createRenderer(prompt, { retrievers, dotprompt: dotpromptEngine });
      return (await renderer(variables)).messages;
    },
    explain: (source: PromptSource, variables: Variables = {}) => explain(context, source, variables),
    diff: (from, to) => diff(context, from, to),
    evaluate: (source, run) => runDirectly(context, "evaluate", run, (run) => evaluatePrompt(context, source, run)),
    compare: (baseline, candidate, run) =>
      runDirectly(context, "compare", run, (run) => comparePrompts(context, [baseline, candidate], run)),
    checkJudge: (run) => checkJudgeOn(context, run),
    draftExamples: (source, run) => draftRows(context, source, run),
    improve: (source, run) => runDirectly(context, "improve", run, (run) => measured(improve)(context, source, run)),
    estimate: (source, run) => estimate(context, source, run),
    search: (strategy, run) => searchWithStore(context, strategy, run),
    promote: (ref, move) => promote(context, ref, move),
    rollback: async (name, move) => withWarning(context, await registry.rollback(name, move)),
    ...wholeStore(store),
    close() {
      // A second call waits for the first, or it would close the store under the last records.
      closed = closed ? closed.catch(() => {}) : close();
      return closed;
    },
  };
}

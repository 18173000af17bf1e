import type { Message, PromptInput, Variables, Version } from "@x/core";
import type { ImproveEstimate } from "@x/improve";
import type { Rollouts } from "@x/rollouts";
import type { Runs } from "@x/runs";
import type { SearchRun, Strategy } from "@x/search";
import type { AnyPrompts, ArgumentsFor, PromptName, PromptRef, ServingMembers } from "@x/serving";
import type { StoreTools } from "@x/store";
import { createUserCode, type UserCode } from "@x/tasks";
import type { CommitOptions, Registry, RollbackOptions } from "@x/versioning";
import { readPromptFile } from "@x/versioning";
import type { LabelMove } from "./adapter.js";
import type { AlignJudgeResult, CheckJudgeOptions, CheckJudgeResult } from "./check-judge.js";
import { alignJudgeOn, checkJudgeOn } from "./check-judge.js";
import type { CompareOptions, CompareResult } from "./compare-prompts.js";
import { comparePrompts } from "./compare-prompts.js";
import type { Config } from "./config/schema.js";
import type { ConfigPatch } from "./config/settings.js";
import type { Context } from "./context.js";
import { openContext } from "./context.js";
import type { DatasetMembers } from "./datasets.js";
import { datasetMembers } from "./datasets.js";
import { diff } from "./diff.js";
import type { ExamplesOptions, ExamplesResult } from "./draft-rows.js";
import { draftRows } from "./draft-rows.js";
import type { EvaluateOptions, EvaluateResult } from "./evaluate-prompt.js";
import { evaluatePrompt } from "./evaluate-prompt.js";
import type { Explanation } from "./explain.js";
import { explain, renderPrompt } from "./explain.js";
import { groupWrites } from "./feedback/group-writes.js";
import type { FeedbackMembers } from "./feedback/members.js";
import { feedbackMembers } from "./feedback/members.js";
import type { ServerMembers } from "./for-server.js";
import { serverMembers } from "./for-server.js";
import type { GridOptions, GridResult } from "./grid.js";
import { compareAll } from "./grid.js";
import { type SearchedForPeople, type SearchForPeopleOptions, searchForPeople } from "./improve/for-people.js";
import { estimatePrompt } from "./improve/improve.js";
import { measuredImprove } from "./improve/measured.js";
import type { ImproveOptions, ImproveResult } from "./improve/options.js";
import { type BlindTests, blindTestsOf, type JudgeOptions, type JudgeResult, reviewTest } from "./judging/members.js";
import { startJudging } from "./judging/start.js";
import type { Keys } from "./keys/keys.js";
import { createKeys } from "./keys/keys.js";
import { known } from "./known-options.js";
import type { WhetstoneOptions } from "./options.js";
import type { MoveOptions } from "./promote.js";
import { afterMove, promote } from "./promote.js";
import type { PromptfooOptions } from "./promptfoo.js";
import type { RescoreOptions } from "./rescore.js";
import { rescore } from "./rescore.js";
import type { Reviews } from "./review/members.js";
import { reviewsOf } from "./review/members.js";
import type { StoredSearchOptions } from "./search-with-store.js";
import { searchWithStore } from "./search-with-store.js";
import type { PromptSource, SourceIn } from "./sources.js";
import { wholeStore } from "./whole-store.js";
import type { WorkerMembers } from "./worker/members.js";
import { workerMembers } from "./worker/members.js";

/** @typeParam Prompts What `whetstone types` writes. With it, a wrong name or variable does not compile. */
export interface Whetstone<Prompts = AnyPrompts>
  extends FeedbackMembers,
    ServingMembers<Prompts>,
    WorkerMembers,
    StoreTools {
  /** Everything about stored prompts that has no shortcut here. */
  readonly prompts: Registry;
  /** What `evaluate`, `compare` and `improve` leave in the store, and the queue for workers. */
  readonly runs: Runs & {
    /** Scores the stored answers of a run again, as a new run. Only a judge is called. */
    rescore(id: string, options: RescoreOptions): Promise<EvaluateResult | CompareResult>;
  };
  /** Named, versioned rows. A run takes one as `data: "dataset:NAME"`. */
  readonly datasets: DatasetMembers;
  readonly rollouts: Pick<Rollouts, "propose" | "approve" | "stop" | "get" | "list" | "check">;
  /** The queue of answers that wait for a person. */
  readonly reviews: Reviews;
  /** The tests that `judge` starts. */
  readonly blindTests: BlindTests;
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
  /** Evaluates each prompt on each model, and ranks them. */
  compareAll(prompts: readonly SourceIn<Prompts>[], options: GridOptions): Promise<GridResult>;
  /** Runs a whole promptfoo configuration: its tests, on each of its prompts and providers. */
  testPromptfoo(file: string, options?: PromptfooOptions): Promise<GridResult>;
  /** Measures how far a scorer agrees with the labels of recorded answers. */
  checkJudge(options: CheckJudgeOptions): Promise<CheckJudgeResult>;
  /** Improves that scorer's rubric on those labels, and tests it on answers that the search never saw. */
  alignJudge(options: CheckJudgeOptions): Promise<AlignJudgeResult>;
  /** Starts or resumes a blind test, in which people judge only the inputs on which the two prompts differ. */
  judge(baseline: SourceIn<Prompts>, candidate: SourceIn<Prompts>, options: JudgeOptions): Promise<JudgeResult>;
  /** Has the model draft rows for a prompt that has none. They are marked as model-labelled. */
  draftExamples(prompt: SourceIn<Prompts>, options: ExamplesOptions): Promise<ExamplesResult>;
  /** Searches on all of `data`, and starts a blind test of the winner on `inputs`. */
  improve(prompt: SourceIn<Prompts>, options: SearchForPeopleOptions): Promise<SearchedForPeople>;
  /** Searches for a better prompt, tests it on rows that the search never saw, and stores it. A task may have several. */
  improve(prompt: SourceIn<Prompts> | readonly SourceIn<Prompts>[], options: ImproveOptions): Promise<ImproveResult>;
  /** The calls and cost to expect of `improve` with these options. It calls no model and stores nothing. */
  estimate(prompt: SourceIn<Prompts> | readonly SourceIn<Prompts>[], options: ImproveOptions): Promise<ImproveEstimate>;
  /** Runs a strategy of `@x/search`, whose queries may use stored prompts. Each use is recorded as an execution. */
  search<T>(strategy: () => Strategy<T>, options?: StoredSearchOptions): SearchRun<T>;
  /** Moves a label to a stored `name`, `name@label` or `name@id`. */
  promote(ref: PromptRef<Prompts>, options?: MoveOptions): Promise<LabelMove>;
  /** Moves a label back to where it was before. */
  rollback(name: PromptName<Prompts>, options?: RollbackOptions): Promise<LabelMove>;
  /** Gives a share of users this version, until a check promotes it or rolls it back. */
  readonly startRollout: Rollouts["start"];
  config(): Promise<Config>;
  /** Stores a JSON merge patch, which every process sees at its next refresh. `null` resets a field. */
  configure(patch: ConfigPatch): Promise<Config>;
  close(): Promise<void>;
}

export function createWhetstone<Prompts = AnyPrompts>(options?: WhetstoneOptions): Promise<Whetstone<Prompts>>;
export async function createWhetstone(options: WhetstoneOptions = {}): Promise<Whetstone> {
  const context = await openContext(options);
  const { registry, store, settings, models, serving, rollouts, runs, adapter, newId } = context;
  const { reportGaps } = rollouts;
  let closed: Promise<void> | undefined;

  /** Whatever a run starts for its task and scorers ends with it. */
  async function withCode<T>(work: (own: Context & { code: UserCode }) => Promise<T>): Promise<T> {
    const code = createUserCode({ idleMs: options.timeoutMs });
    return work({ ...context, code }).finally(code.close);
  }

  async function improve(source: PromptSource, { inputs, ...run }: ImproveOptions & Partial<SearchForPeopleOptions>) {
    known("improve", run);
    if (inputs !== undefined) return withCode((own) => searchForPeople(own, source, { ...run, inputs }));
    return runs.direct("improve", run, (hooked) => withCode((own) => measuredImprove(own, source, hooked)));
  }

  return {
    prompts: registry,
    runs: {
      ...pick(runs, "start", "get", "rows", "list", "compare", "cancel", "wait"),
      rescore: (id, run) => withCode((own) => rescore(own, id, run)),
    },
    datasets: datasetMembers(context),
    rollouts: pick(rollouts, "propose", "approve", "stop", "get", "list", "check"),
    startRollout: rollouts.start,
    reviews: reviewsOf(context),
    blindTests: {
      ...blindTestsOf(context),
      resume: (id, run) => withCode(async (own) => reviewTest(own, await own.judging.get(id), known("judge", run))),
    },
    judge: (baseline, candidate, run) =>
      withCode(async (own) =>
        reviewTest(own, await startJudging(own, [baseline, candidate], known("judge", run)), run),
      ),
    keys: createKeys(store.documents, context.clock),
    ...feedbackMembers(context),
    ...pick(serving, "execute", "stream", "served", "resolve", "record", "middleware", "health"),
    ...workerMembers(context),
    forServer: serverMembers({
      afterMove: (move) => afterMove(context, move),
      models,
      serving,
      newId,
      reportGaps,
      documents: store.documents,
      langfuse: adapter,
      addRecords: groupWrites(context),
    }),
    flush: () => serving.flush(),
    config: async () => structuredClone(await settings.read()),
    configure: async (patch) => structuredClone(await settings.change(patch)),
    async commit(name, prompt, details) {
      // A commit takes its includes from the store, so that each names a version that exists.
      const isFile = typeof prompt !== "string" && "file" in prompt;
      return registry.commit(name, isFile ? await readPromptFile(prompt.file) : prompt, details);
    },
    render: async (source: PromptSource, variables: Variables = {}) =>
      renderPrompt(context, source, variables, (await settings.read()).screening.trusted),
    explain: (source: PromptSource, variables: Variables = {}) => explain(context, source, variables),
    diff: (from, to) => diff(context, from, to),
    evaluate: async (source, run) =>
      runs.direct("evaluate", known("evaluate", run), (run) => withCode((own) => evaluatePrompt(own, source, run))),
    compare: async (baseline, candidate, run) =>
      runs.direct("compare", known("compare", run), (run) =>
        withCode((own) => comparePrompts(own, [baseline, candidate], run)),
      ),
    checkJudge: (run) => withCode((own) => checkJudgeOn(own, run)),
    alignJudge: (run) => withCode((own) => alignJudgeOn(own, run)),
    draftExamples: (source, run) => draftRows(context, source, run),
    improve: improve as Whetstone["improve"],
    estimate: async (source, run) => withCode((own) => estimatePrompt(own, source, known("improve", run))),
    compareAll: async (sources, run) => withCode((own) => compareAll(own, sources, known("compareAll", run))),
    testPromptfoo: (file, run = {}) =>
      withCode(async (own) => (await import("./promptfoo.js")).testPromptfoo(own, file, known("compareAll", run))),
    search: (strategy, run) => searchWithStore(context, strategy, run),
    promote: (ref, move) => promote(context, ref, move),
    rollback: async (name, move) => afterMove(context, await registry.rollback(name, move)),
    ...wholeStore(store),
    close() {
      // A second call waits for the first, or it would close the store under the last records.
      closed = closed ? closed.catch(() => {}) : context.close();
      return closed;
    },
  };
}

function pick<T, Key extends keyof T>(from: T, ...keys: Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, from[key]])) as Pick<T, Key>;
}

import type { BudgetLimits } from "./budget.js";
import type { ErrorCode, PromptFailure } from "./error.js";
import type { Usage } from "./price.js";
import type { Variables } from "./prompt/template.js";

export type RunKind = "evaluate" | "compare" | "improve";
export type RunState = "queued" | "running" | "done" | "failed" | "cancelled";

/** A prompt of a run. One from a file has only a name, and one given inline has nothing. */
export interface RunPrompt {
  readonly name?: string;
  /** The version's whole id. */
  readonly version?: string;
  readonly number?: number;
}

export interface RunProgress {
  readonly phase: "evaluate" | "search" | "prove" | "draft";
  /** Answers so far, cached ones included; while drafting, rows. */
  readonly done: number;
  readonly cached: number;
  /** The most answers that the run expects to need. */
  readonly total: number;
}

/** Why a row has no answer, or no score. The last three are not held against the prompt. */
export type FailureCause = PromptFailure | "provider" | "scorer" | "task";

/** How the rows of one prompt ended. The three counts add up to its rows. */
export interface Outcomes {
  readonly answered: number;
  /** These rows score 0. */
  readonly failedByPrompt: number;
  /** These rows have no score. Those whose scorer or task threw are among them. */
  readonly failedByProvider: number;
  /** The most frequent first, each with what happened and what to do. */
  readonly causes: readonly {
    readonly cause: FailureCause;
    readonly rows: number;
    readonly problem: string;
    readonly hint: string;
  }[];
}

export interface RunResult {
  /** The result in plain words. */
  readonly sentence: string;
  readonly rows: number;
  /** Rows that have no score. */
  readonly errors: number;
  /** One for each of the run's `prompts`. Absent from runs that were stored before outcomes were counted. */
  readonly outcomes?: readonly Outcomes[];
  /** Of an evaluation. The others have the fields from `verdict` on. */
  readonly score?: number;
  /** Around `score`, or else around `lift`. */
  readonly interval: readonly [number, number];
  readonly confidence: number;
  readonly verdict?: "better" | "worse" | "mixed" | "not-proven";
  readonly baseline?: number;
  readonly candidate?: number;
  readonly lift?: number;
  /** How many rows the candidate scored higher on, and lower. */
  readonly fixed?: number;
  readonly broken?: number;
  /** The deciding score is a model's grade. */
  readonly gradedByModel?: true;
  /** The candidate's cost (tokens, with no price) and latency for one row, as multiples of the baseline's. */
  readonly costRatio?: number;
  readonly latencyRatio?: number;
  /** Of an evaluation: what one row takes, whether or not its answer was cached. */
  readonly perRow?: { readonly cost: number | null; readonly tokens: number | null };
  /** The model that the candidate ran on, where it is not the run's. */
  readonly candidateModel?: string;
  /** On a labelling task, what the most frequent label and the nearest row's label score on the same rows. */
  readonly withoutModel?: {
    readonly majority: number;
    readonly nearestNeighbour: number;
    readonly regression?: number;
  };
}

/** What a run was made with. Its hashes only tell whether two runs had the same. */
export interface RunRecipe {
  /** `source` is a file's name or a stored dataset with its version. */
  readonly data: { readonly source?: string; readonly rows: number; readonly hash: string };
  /** The hash of each scorer, by its name. */
  readonly scorers: Readonly<Record<string, string>>;
  /** The name of the score that decides. */
  readonly primary: string;
  /** The hash of each of the run's `prompts`. */
  readonly prompts: readonly string[];
  /** Present where a scorer consults one. */
  readonly judge?: string;
  /** The hash of the task. */
  readonly task?: string;
  readonly seed: number;
  readonly repeat: number;
  readonly maxSteps?: number;
}

/** One of a run's named scores. In a comparison `score` is the candidate's, and `interval` is around `lift` where there is one. */
export interface RunScore {
  readonly name: string;
  readonly rows: number;
  readonly score: number;
  readonly interval: readonly [number, number];
  readonly baseline?: number;
  readonly lift?: number;
}

/** A run as it is listed. It quotes no row. Times are milliseconds since 1970. */
export interface RunSummary {
  readonly id: string;
  readonly kind: RunKind;
  readonly state: RunState;
  /** `direct` ran in the process that asked for it; the others were queued for a worker. */
  readonly origin: "direct" | "queue" | "self-improvement";
  /** The prompt's name, under which the run is listed. */
  readonly name?: string;
  /** The evaluated prompt, or the baseline and then the candidate. `improve` has its candidate once it is done. */
  readonly prompts: readonly RunPrompt[];
  readonly model: string;
  readonly createdAt: number;
  readonly startedAt?: number;
  readonly endedAt?: number;
  /** It was asked to stop, and its process has not answered yet. */
  readonly cancelling?: boolean;
  readonly progress?: RunProgress;
  readonly budget?: BudgetLimits;
  /** Requests sent to a model. Where a worker died, also those that it had set aside. */
  readonly calls: number;
  readonly tokens: number;
  /** In US dollars; `null` where a price is unknown. */
  readonly cost: number | null;
  readonly result?: RunResult;
  /** Absent until it has begun, and from runs of releases that did not record it. */
  readonly recipe?: RunRecipe;
  readonly error?: { readonly code?: ErrorCode; readonly message: string };
  /** Its rows were deleted to make room for those of later runs. */
  readonly rowsPruned?: boolean;
}

/** A prompt that a search tried. The first is the baseline. */
export interface RunCandidate {
  /** How it was made, in a few words. */
  readonly origin: string;
  /** The search's calls, cached ones included, when it was last scored; if it never was, when it was proposed. */
  readonly calls: number;
  /** Its mean on the `rows` validation rows that it reached. It was chosen on these, so this is no proof. */
  readonly score?: number;
  readonly rows: number;
  /** Why it was never run. */
  readonly rejected?: string;
  /** It went on to the proof. */
  readonly chosen?: boolean;
  /** Against the baseline, once the run is done. A long one is cut short. */
  readonly diff?: string;
}

export interface StoredRun extends RunSummary {
  readonly warnings: readonly string[];
  /** What a queued run was asked for. */
  readonly settings?: {
    readonly scorer?: string;
    readonly optimizer?: string;
    readonly expected?: string;
    readonly group?: string;
  };
  /** A unified diff from the baseline to the candidate. */
  readonly diff?: string;
  readonly candidates?: readonly RunCandidate[];
  /** Every named score, and on a labelling task `precision`, `recall` and `macro-f1`. */
  readonly scores?: readonly RunScore[];
  /** Of the evaluated prompt or the candidate. `counts[i][j]` rows expected label i and got label j; a last column counts other answers. */
  readonly confusion?: { readonly labels: readonly string[]; readonly counts: readonly (readonly number[])[] };
  /** Feedback that the run drew on was erased, and with it the warnings, diff, candidates, named scores and confusion matrix. */
  readonly erased?: boolean;
}

/** One prompt's answer to a row. It has a score or an error. */
export interface RunAnswer {
  readonly output?: string;
  readonly score?: number;
  readonly reason?: string;
  /** How the prompt made the call fail. The score is then 0. */
  readonly failure?: PromptFailure;
  readonly error?: string;
  /** The row's other named scores. */
  readonly scores?: Readonly<Record<string, number>>;
  /** The calls of tools on the way to it, each with its `tool`. */
  readonly trace?: readonly Variables[];
  /** What the task retrieved. */
  readonly context?: readonly string[];
  readonly usage?: Usage;
  readonly cost?: number;
  readonly latencyMs?: number;
  /** Each answer, where the row was repeated. */
  readonly repeats?: readonly Omit<RunAnswer, "repeats">[];
}

/** An evaluation's rows are `passed` (a full score), `failed` or `errored`; the others' are any but the first two. */
export type RunRowOutcome = "passed" | "failed" | "fixed" | "broken" | "same" | "errored";

export interface RunRow {
  /** Its place among the run's rows, from 1. */
  readonly number: number;
  readonly input: Variables;
  readonly expected?: string;
  readonly group?: string;
  /** Its other columns. */
  readonly columns?: Variables;
  readonly outcome: RunRowOutcome;
  /** One for each of the run's `prompts`. */
  readonly answers: readonly RunAnswer[];
}

export interface RunRowsQuery {
  readonly outcome?: RunRowOutcome;
  /** Default: 100. At most 1,000. */
  readonly limit?: number;
  readonly cursor?: string;
}

export interface RunRows {
  readonly items: readonly RunRow[];
  /** The `cursor` of the next page. Present while there may be more, even after a page with few rows or none. */
  readonly next?: string;
  /** Why rows are missing here. */
  readonly missing?: "pruned" | "erased";
}

interface RunRequestFields {
  /** A stored `name`, `name@label` or `name@id`. In a comparison, the baseline. */
  readonly prompt: string;
  /** Records, a stored dataset, or `"feedback"` for the prompt's screened corrections and approvals. */
  readonly data: readonly Record<string, unknown>[] | "feedback" | `dataset:${string}`;
  readonly expected?: string;
  readonly group?: string;
  /** As `--scorer` takes it, but for those that read or run a file. */
  readonly scorer?: string;
  /** Several of those, in place of `scorer`. */
  readonly scorers?: readonly string[];
  readonly primary?: string;
  readonly repeat?: number;
  readonly maxSteps?: number;
  /** Its calls are at most the configured `runs.maxCalls`. */
  readonly budget?: BudgetLimits;
  readonly seed?: number;
}

/** A run for a worker. It names no file, code, model or address, so it may come from a request. */
export type RunRequest = RunRequestFields &
  (
    | { readonly kind: "evaluate" }
    | {
        readonly kind: "compare";
        readonly candidate: string;
        readonly margin?: number;
        readonly by?: readonly string[];
        readonly keep?: readonly string[];
      }
    | {
        readonly kind: "improve";
        readonly holdout?: readonly Record<string, unknown>[];
        readonly optimizer?: string;
        readonly criteria?: string;
        readonly margin?: number;
        readonly by?: readonly string[];
        readonly keep?: readonly string[];
        readonly maxLength?: number;
        readonly target?: number;
        readonly patience?: number;
        readonly proof?: "full" | "sequential";
      }
  );

/** What self-improvement did about a prompt, and why. */
export interface ImprovementDecision {
  readonly name: string;
  readonly at: number;
  /** `queued` is followed by one of the last four, once its run has ended. */
  readonly action: "passed-over" | "queued" | "proposed" | "rolled-out" | "discarded" | "failed";
  /** A sentence. */
  readonly reason: string;
  /** The ids of the version that was being served, the run and the rollout. */
  readonly version?: string;
  readonly run?: string;
  readonly rollout?: string;
  /** How many rows the feedback gave, and how many were left out for each cause. */
  readonly rows?: {
    readonly used: number;
    readonly injections: number;
    readonly overUserShare: number;
    readonly incomplete: number;
    readonly overLimit: number;
  };
}

/** In records that were read from a file elsewhere: where each stood there, which errors then name. */
export const sourceRowColumn = "whetstone_row";

export function sourceRowOf(record: unknown): number | undefined {
  const row = Object(record)[sourceRowColumn];
  return Number.isSafeInteger(row) ? row : undefined;
}

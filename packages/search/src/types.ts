// Policies, spaces, trees and the runtime refer to each other, so their types stand together.

import type {
  Budget,
  BudgetLimits,
  CallOptions,
  Model,
  ModelRequest,
  ModelResponse,
  ModelSettings,
  Renderer,
  Variables,
  WhetstoneError,
} from "@x/core";
import type { Recorder, SearchTrace } from "./run/trace.js";
import type { Step, Steps } from "./steps.js";

/** One element of a stream. */
export interface Found<T> {
  readonly value: T;
  readonly steps?: Steps;
  readonly confidence?: number;
  readonly isDefault?: boolean;
}

/** What a stream runs under. Combinators hand a narrowed copy to what they wrap. */
export interface Scope {
  readonly signal: AbortSignal;
  readonly runtime: Runtime;
  readonly budget: Budget;
  /** Hears whether each request to spend was granted. */
  readonly onRequest?: (granted: boolean) => void;
  /** The ambient policies. */
  readonly policy: SearchPolicy;
  readonly prompting: PromptingPolicy;
  readonly description?: string;
  readonly nesting: number;
  /** The traced node whose candidates are being drawn. */
  readonly node?: number;
}

export interface Subjects {
  readonly space: undefined;
  readonly search: Tree;
  readonly prompting: Query;
  readonly abduction: Problem;
}

export type Kind = keyof Subjects;

/** Spaces and policies are all lazy streams, and differ only in what they are given. So one set of combinators serves. */
export interface Source<K extends Kind, T = unknown> {
  readonly kind: K;
  readonly name: string;
  /** What a space depends on. A replay must give the same. */
  readonly inputs?: Variables;
  readonly open: (scope: Scope, subject: Subjects[K]) => AsyncIterable<Found<T>>;
}

/** Candidates to branch over. Nothing is computed until a policy asks for the next. */
export type Space<T> = Source<"space", T>;

export type SearchPolicy = Source<"search">;

export type PromptingPolicy = Source<"prompting">;

export type AbductionPolicy = Source<"abduction">;

/** Starts a strategy afresh, and runs it to its first branch or its end. */
export type Tree = (scope: Scope) => Promise<TreeNode>;

export type TreeNode = Branching | { readonly kind: "success"; readonly found: Found<unknown> } | { kind: "failure" };

export interface Branching {
  readonly kind: "branch";
  readonly name: string;
  /** The branches above this one. */
  readonly depth: number;
  readonly logConfidence: number;
  /** The candidates drawn so far. */
  readonly children: number;
  /** True once no candidate is left. A lazy space shows that only when it is asked for one more. */
  readonly exhausted: boolean;
  /** Draws the next candidate, if any. Call the result to run the strategy on with it. */
  draw(): Promise<(() => Promise<TreeNode>) | undefined>;
  /** Must be called on a node that is given up before it is exhausted. */
  close(): Promise<void>;
}

export interface QueryExample {
  readonly input: Variables;
  readonly output: unknown;
}

export interface Asking {
  /** Default: the run's. */
  readonly model?: Model;
  /** These override the prompt's. */
  readonly settings?: ModelSettings;
  /** Shown as earlier turns. A function chooses them for each query. */
  readonly examples?:
    | readonly QueryExample[]
    | ((query: Pick<Query, "name" | "variables">) => readonly QueryExample[] | Promise<readonly QueryExample[]>);
}

/** What a prompting policy is given. */
export interface Query {
  readonly name: string;
  readonly variables: Variables;
  ask(scope: Scope, asking: Asking): Promise<Found<unknown> | "unreadable" | "refused">;
}

export interface BranchEffect {
  readonly kind: "branch";
  readonly name: string;
  readonly choices: readonly unknown[] | Space<unknown>;
  readonly description?: string;
}

export type Effect =
  | BranchEffect
  | { readonly kind: "fail"; readonly reason: string; readonly limit?: string }
  | { readonly kind: "factor" | "value"; readonly log: number }
  | { readonly kind: "compute"; readonly name?: string; readonly run: (options: Cancellable) => unknown }
  | { readonly kind: "step"; readonly step: Step };

export type Cancellable = Required<Pick<CallOptions, "signal">>;

/** What a generator function returns when it uses `yield*` on `branch`, `fail`, `factor`, `value` and `compute`. */
export type Strategy<T> = Generator<Effect, T, unknown>;

/** What a callback may return: a value, a promise, or a strategy if it needs a model or choices of its own. */
export type Work<T> = T | Promise<T> | Strategy<T>;

export type ProofAttempt<Proof, Feedback> =
  | { readonly status: "proved"; readonly proof: Proof }
  | { readonly status: "disproved" }
  | { readonly status: "open"; readonly feedback: Feedback };

export interface Problem<Fact = unknown, Proof = unknown, Feedback = unknown> {
  readonly goal: Fact;
  prove(fact: Fact, proved: ReadonlyMap<Fact, Proof>, options: Cancellable): Work<ProofAttempt<Proof, Feedback>>;
  /** Facts that might help, from the feedback on one that is still open. */
  suggest(feedback: Feedback, options: Cancellable): Work<readonly Fact[]>;
  /** The first of `known` that means the same as `fact`, if any. Facts with equal JSON are the same without it. */
  equivalent?(fact: Fact, known: readonly Fact[], options: Cancellable): Work<Fact | undefined>;
  /** Whether the proved facts imply `fact`, which then is not worth proving. */
  redundant?(fact: Fact, proved: readonly Fact[], options: Cancellable): Work<boolean>;
}

export interface SearchOptions extends CallOptions {
  /** Default: `depthFirst()`. */
  readonly policy?: SearchPolicy;
  /** For every query that has no other. Default: `sample()`. */
  readonly prompting?: PromptingPolicy;
  /** Policies for the queries, nested strategies and abductions of these names. */
  readonly policies?: Readonly<Record<string, { [K in Kind]: Source<K> }[Exclude<Kind, "space">]>>;
  /** For every prompting policy that names none. */
  readonly model?: Model | (() => Promise<Model>);
  /** Where `calls` is absent, it is 100. */
  readonly budget?: BudgetLimits;
  /** The most calls of one model at once. Default: 8. */
  readonly concurrency?: number;
  /** The most nodes, over all policies. Every branch, computation, factor, failure and result is one. Default: 1,000,000. */
  readonly maxNodes?: number;
  /** The most levels of nested strategies. Default: 1,000. */
  readonly maxNesting?: number;
  /** Keeps the whole tree and every call, for `trace()`. Memory then grows with the nodes. */
  readonly trace?: boolean;
  /** Takes every answer from this trace, and calls no model. */
  readonly replay?: SearchTrace;
  readonly host?: Host;
}

/** What an application adds to a search. The facade's `search` gives one. */
export interface Host {
  prompt(ref: string, model: string): Promise<StoredPrompt>;
  /** The model with its retries. Every attempt must draw on `budget`. */
  manage(model: Model, budget: Budget): Model;
}

export interface StoredPrompt {
  readonly render: Renderer;
  /** Why a reply does not fit the prompt's own `outputSchema`, if it does not. */
  faultOf(response: ModelResponse): Promise<WhetstoneError | undefined>;
  /** Stores one use, and gives its id. `error` tells why the call failed or its answer could not be read. */
  record(use: { input: Variables; model: string; response?: ModelResponse; error?: string }): Promise<string>;
}

/** What all scopes of one run share. */
export interface Runtime {
  readonly policies: ReadonlyMap<string, unknown>;
  readonly caller: Caller;
  readonly replaying: boolean;
  readonly recorder?: Recorder;
  readonly limitsHit: Set<string>;
  readonly maxNesting: number;
  readonly outOfNodes: boolean;
  admitNode(): boolean;
  /** A search that never waits would keep timers, and so a timeout's signal, from firing. */
  pauseIsDue(): boolean;
}

export interface Caller {
  /** The run's model. */
  model(): Promise<Model>;
  /** A name is looked up once for each model, so that a label that moves does not change a search halfway. */
  prompt(ref: string, model: string): Promise<StoredPrompt>;
  /** Gives nothing when the budget refuses for good. */
  call(scope: Scope, query: string, model: Model, request: ModelRequest): Promise<ModelResponse | undefined>;
}

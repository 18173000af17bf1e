import type { Budget, BudgetLimits, CallOptions, Model, ModelResponse, Renderer, Variables } from "@x/core";
import type { Kind, PromptingPolicy, SearchPolicy, Source } from "../source.js";
import type { Caller } from "./caller.js";
import type { Recorder, SearchTrace } from "./trace.js";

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

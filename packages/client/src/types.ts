import type { ApiFeedback, CallOptions, ModelRequest, Prompt, PromptInput, Usage, Variables } from "@x/core";

/** With neither: the label `production`, or the head of `main` for a prompt that has never had that label. */
export interface Choice extends CallOptions {
  readonly label?: string;
  /** A number, or an id. */
  readonly version?: number | string;
}

export interface ResolveOptions extends Choice {
  /** Keeps a user on one side of a rollout, and lets their records be erased. */
  readonly user?: string;
  /** The id of the model that you will call, such as `openai:gpt-5.4-mini`. A prompt with variants by model needs it. */
  readonly model?: string;
  /** Conversations that may hold system messages. */
  readonly trusted?: readonly string[];
  /** Used where the server gives no prompt and none is cached. */
  readonly fallback?: PromptInput;
}

/** All that `record` needs of what `resolve` gave. */
export interface Recordable {
  readonly name: string;
  /** The version's whole id. A fallback has none. */
  readonly version?: string;
  readonly user?: string;
  /** The id of the rollout that chose the version. */
  readonly rollout?: string;
}

/** The version of a prompt that one user gets. */
export interface Resolved extends Recordable {
  readonly number?: number;
  readonly isFallback: boolean;
  readonly prompt: Prompt;
  /** Renders here, or on the server what needs a retriever or dotprompt. A failure is recorded as an execution. */
  render(variables?: Variables, options?: CallOptions): Promise<ModelRequest>;
}

/** What came of your call to a model. */
export interface Outcome {
  /** The execution's id, which must be unique. Default: a new one. */
  readonly id?: string;
  readonly input?: Variables;
  /** The answer's text. */
  readonly output?: string;
  /** What the call threw, or a message. */
  readonly error?: unknown;
  /** You stopped the call, or its reader left. Default: whether `error` is an `AbortError`. */
  readonly stopped?: boolean;
  readonly model?: string;
  readonly usage?: Usage;
  /** In US dollars. */
  readonly cost?: number;
  readonly latencyMs?: number;
  readonly metadata?: Variables;
}

export type Feedback = Omit<ApiFeedback, "executionId" | "name" | "version">;

/** Counts of executions and feedback together. */
export interface RecordingReport {
  readonly queued: number;
  readonly written: number;
  /** The queue was `full`, the server `refused` the record, the client was `closed`, or it was of a `fallback`. */
  readonly dropped: Readonly<Record<"full" | "refused" | "closed" | "fallback", number>>;
}

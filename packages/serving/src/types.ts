import type {
  CallOptions,
  ModelRequest,
  ModelResponse,
  Prompt,
  PromptFields,
  ToolCall,
  Usage,
  Variables,
} from "@x/core";
import type { ModelSource } from "@x/models";
import type { Addition, Grounding } from "@x/runner";
import type { Earlier } from "./companions.js";

/** A prompt that stands in your code. Its contents become a version of `name` when they are first seen. */
export interface InlinePrompt extends PromptFields {
  readonly name: string;
}

export interface ExecuteOptions extends CallOptions {
  /** Keeps a user on one side of a rollout, and lets their records be erased. */
  readonly user?: string;
  /** Stored with the execution. */
  readonly metadata?: Variables;
  /** The execution's id, which must be unique. Default: a new UUID. */
  readonly id?: string;
  /** Variables that are not screened and may hold system messages, beside those of `screening.trusted`. */
  readonly trusted?: readonly string[];
  /** Default: the facade's model. A version that is `servedBy` a model runs on that one. */
  readonly model?: ModelSource;
  /** An earlier execution of the same program. This one then gets a version of the same set, even if a label has moved since. */
  readonly beside?: Earlier;
  /** Messages to follow the prompt's, which are screened and recorded as the input `messages`, and what replaces its settings, tools or schema. */
  readonly addition?: Addition;
  /** A function for each of the prompt's tools. With these, the model's calls are answered until it makes no more. */
  readonly tools?: Readonly<Record<string, (input: never, options: CallOptions) => unknown>>;
}

/** A text that screening took for an injection. */
export interface Flag {
  /** `input.NAME`, `output`, `toolCalls` or `tools.NAME`. */
  readonly field: string;
  readonly riskScore: number;
  readonly rules: readonly string[];
}

/** Where the prompt has a `context`, it also has `sources` and `badCitations`. */
export interface Execution extends Partial<Grounding> {
  /** What `feedback` takes. */
  readonly id: string;
  readonly text: string;
  /** The parsed and validated JSON, where the prompt has an `outputSchema` and the model called no tool. */
  readonly output?: unknown;
  readonly toolCalls: readonly ToolCall[];
  readonly finishReason?: ModelResponse["finishReason"];
  readonly name: string;
  /** The version's whole id. */
  readonly version: string;
  /** The id of the rollout that chose the version. */
  readonly rollout?: string;
  readonly model: string;
  readonly usage?: Usage;
  /** In US dollars. Absent, it is unknown. */
  readonly cost?: number;
  /** The wait for the model, retries included. */
  readonly latencyMs: number;
  readonly flags: readonly Flag[];
}

export type ExecutionPart =
  { readonly type: "text"; readonly text: string } | { readonly type: "finish"; readonly execution: Execution };

/** Yields text as it comes, then one `finish` part. It can be read once. */
export interface ExecutionStream extends AsyncIterable<ExecutionPart> {
  readonly id: string;
}

export interface ResolveOptions extends Pick<ExecuteOptions, "user" | "trusted"> {
  /** The id of the model that you will call, such as `openai:gpt-5.4-mini`, to choose its variant. Default: the facade's model. */
  readonly model?: string;
}

/** The version of a prompt that one user gets. */
export interface Resolved extends Pick<Execution, "name" | "version" | "rollout">, Omit<ResolveOptions, "model"> {
  readonly prompt: Prompt;
  /** Checks, screens and renders the values. A failure is recorded as an execution. */
  render(variables?: Variables, options?: CallOptions): Promise<ModelRequest>;
}

/** What came of a call that you made yourself. */
export interface Outcome
  extends Pick<ExecuteOptions, "id" | "metadata">,
    Partial<Pick<Execution, "toolCalls" | "finishReason" | "model" | "usage" | "cost" | "latencyMs">> {
  readonly input?: Variables;
  /** The answer's text. */
  readonly output?: string;
  /** What the call threw, or a message. */
  readonly error?: unknown;
  /** You stopped the call, or its reader left. Default: whether `error` is an `AbortError`. */
  readonly stopped?: boolean;
}

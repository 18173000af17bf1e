import type { Price, Usage } from "../price.js";

export type Role = "system" | "user" | "assistant" | "tool";

export type JsonSchema = Readonly<Record<string, unknown>>;

export interface Tool {
  readonly name: string;
  readonly description?: string;
  readonly parameters: JsonSchema;
}

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** The parsed arguments, or the raw text where the model wrote no valid JSON. */
  readonly arguments: unknown;
  /** The provider's signed record of the thinking that led to the call. It must go back with the call, unchanged. */
  readonly signature?: string;
}

export interface Message {
  readonly role: Role;
  readonly content: string;
  /** On an assistant message: the tools that it called. */
  readonly toolCalls?: readonly ToolCall[];
  /** On a tool message: the call that it answers. */
  readonly toolCallId?: string;
}

export type ReasoningEffort = "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

export interface ModelSettings {
  readonly temperature?: number;
  readonly topP?: number;
  readonly maxTokens?: number;
  readonly stop?: readonly string[];
  readonly seed?: number;
  /** How long a reasoning model thinks before it answers. */
  readonly reasoningEffort?: ReasoningEffort;
  /** The answer must be one of these. */
  readonly labels?: readonly string[];
  /** Added to each label's log-probability, by a model that `holdsAnswers`. */
  readonly labelBias?: Readonly<Record<string, number>>;
  /** HTTP headers for the request. They cannot hold credentials, or send the request elsewhere. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Further fields for the request's body, under the provider's own names. */
  readonly extraBody?: Readonly<Record<string, unknown>>;
}

export interface ModelRequest {
  readonly messages: readonly Message[];
  readonly settings?: ModelSettings;
  readonly tools?: readonly Tool[];
  /** Asks for JSON of this shape in the response's text. */
  readonly outputSchema?: JsonSchema;
  /** Tells repeated samples of one request apart, so that each is cached by itself. Absent means 0. */
  readonly sample?: number;
  /** The reply is of use only when whole, so a model whose own default limit is short allows a longer one. */
  readonly wholeReply?: boolean;
}

export interface ModelResponse {
  /** The answer, without the model's reasoning. */
  readonly text: string;
  /** What the model thought before it answered, where it shows that. */
  readonly reasoning?: string;
  /** The reply began inside its reasoning, because the server's chat template wrote the opening tag. */
  readonly beganInReasoning?: boolean;
  /** The model that answered, as the server names it. It can change while the name that was asked for stays. */
  readonly answeredBy?: string;
  readonly toolCalls?: readonly ToolCall[];
  /** The log-probability of each of the request's `labels`, before their bias. */
  readonly labelScores?: Readonly<Record<string, number>>;
  /** With `refusal`, the model declined the request, and `text` holds its words for that. */
  readonly finishReason?: "stop" | "length" | "tool-calls" | "content-filter" | "refusal" | "other";
  /** Absent where the model does not report it. */
  readonly usage?: Usage;
  /** In US dollars. Absent where the price is unknown. */
  readonly cost?: number;
  /** How long the model took; for a cached answer, how long it took when it was made. */
  readonly latencyMs?: number;
  readonly cached?: boolean;
}

export type StreamPart =
  { readonly type: "text"; readonly text: string } | { readonly type: "finish"; readonly response: ModelResponse };

export interface CallOptions {
  readonly signal?: AbortSignal;
  /** Hears of what was not sent as it was asked for, such as a setting that the model refuses. */
  readonly onWarning?: (warning: string) => void;
  /** Whether the caller can use an answer. A cache neither keeps nor gives one that it cannot. */
  readonly isUsable?: (response: ModelResponse) => boolean;
}

export interface Model {
  /** Names the model in reports and in the answer cache: two models that answer differently need different ids. */
  readonly id: string;
  /** The server that answers, where one id may be served by several. Part of the cache key; never holds a secret. */
  readonly endpoint?: string;
  readonly price?: Price;
  /** The most calls that the model can usefully run at once. */
  readonly concurrency?: number;
  /** It holds its answer to `labels` or a schema token by token, and gives `labelScores`. */
  readonly holdsAnswers?: boolean;
  /** Slow preparation, such as a download, that should not count as time spent on a call. Safe to call again. */
  load?(options?: CallOptions): Promise<void>;
  generate(request: ModelRequest, options?: CallOptions): Promise<ModelResponse>;
  /** Yields text as it comes, then one `finish` part. */
  stream?(request: ModelRequest, options?: CallOptions): AsyncIterable<StreamPart>;
}

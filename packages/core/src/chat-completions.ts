// OpenAI's chat-completions format, which a task's endpoint and the server both answer.
import * as z from "zod";
import { WhetstoneError } from "./error.js";
import { parsed } from "./parsed.js";
import type { JsonSchema, ModelRequest, ModelResponse } from "./ports/model.js";
import { readConversation } from "./prompt/conversation.js";
import type { Variables } from "./prompt/template.js";
import { reasoningEfforts } from "./request-extras.js";

const object = z
  .custom<Record<string, unknown>>(
    (value) => typeof value === "object" && value !== null && !Array.isArray(value),
    "It must be an object",
  )
  .meta({ type: "object" });
const limit = z.int().min(1).nullish();

/** A field that is not here is refused, since leaving it out would give another answer than was asked for. */
export const chatRequestSchema = z.strictObject({
  model: z.string().min(1).max(1000),
  messages: z.array(object).nullish(),
  variables: object.nullish(),
  beside: z.string().max(1000).nullish(),
  user: z.string().nullish(),
  metadata: object.nullish(),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  temperature: z.number().min(0).nullish(),
  top_p: z.number().gt(0).max(1).nullish(),
  max_tokens: limit,
  max_completion_tokens: limit,
  stop: z.union([z.string().min(1), z.array(z.string().min(1))]).nullish(),
  seed: z.int().nullish(),
  reasoning_effort: z.enum(reasoningEfforts).nullish(),
  n: z.literal(1).nullish(),
  tools: z
    .array(
      z.object({
        type: z.literal("function"),
        function: z.object({
          name: z.string().min(1),
          description: z.string().nullish(),
          parameters: object.nullish(),
        }),
      }),
    )
    .nullish(),
  tool_choice: z.literal("auto").nullish(),
  response_format: z
    .discriminatedUnion("type", [
      z.object({ type: z.enum(["text", "json_object"]) }),
      z.object({ type: z.literal("json_schema"), json_schema: z.object({ schema: object }) }),
    ])
    .nullish(),
});

export interface ChatRequest {
  /** The model's name, as it was given. */
  readonly model: string;
  /** The prompt that `whetstone:NAME` asks for. */
  readonly prompt?: string;
  readonly variables: Variables;
  /** With a prompt, this is what the caller adds to the prompt's own request. */
  readonly request: ModelRequest;
  readonly stream: boolean;
  readonly wantsUsage: boolean;
}

export function readChatRequest(body: unknown): ChatRequest {
  const given = parsed(chatRequestSchema, body);
  const prompt = /^whetstone:(.*)$/s.exec(given.model)?.[1];
  const messages = readConversation(given.messages ?? [], "messages");
  if (prompt === undefined && (given.variables || messages.length === 0)) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      "A call that names no prompt needs messages, and takes no variables.",
      {
        place: { field: "model" },
        hint: 'To run a prompt, give the model as "whetstone:NAME".',
      },
    );
  }
  const settings = Object.entries({
    temperature: given.temperature,
    topP: given.top_p,
    maxTokens: given.max_completion_tokens ?? given.max_tokens,
    stop: given.stop && [given.stop].flat(),
    seed: given.seed,
    reasoningEffort: given.reasoning_effort,
  }).filter(([, value]) => value !== undefined && value !== null);
  const format = given.response_format;
  const anyObject: JsonSchema = { type: "object" };
  const tools = given.tools?.map(({ function: { name, description, parameters } }) => ({
    name,
    description: description ?? undefined,
    parameters: parameters ?? anyObject,
  }));
  return {
    model: given.model,
    prompt,
    variables: given.variables ?? {},
    request: {
      messages,
      settings: settings.length > 0 ? Object.fromEntries(settings) : undefined,
      tools: tools?.length ? tools : undefined,
      outputSchema:
        format?.type === "json_schema"
          ? format.json_schema.schema
          : format?.type === "json_object"
            ? anyObject
            : undefined,
    },
    stream: given.stream ?? false,
    wantsUsage: given.stream_options?.include_usage ?? false,
  };
}

/** The fields that a completion shares with each of its chunks. */
export interface ChatHead {
  readonly id: string;
  readonly created: number;
  readonly model: string;
  /** Names the version that answered. A later call of the same program gives it as `beside`. */
  readonly system_fingerprint?: string;
}

type Answer = Pick<ModelResponse, "text" | "toolCalls" | "finishReason" | "usage">;

function partsOf({ text, toolCalls = [], finishReason, usage }: Answer) {
  const calls = toolCalls.map(({ id, name, arguments: given }) => ({
    id,
    type: "function",
    function: { name, arguments: typeof given === "string" ? given : JSON.stringify(given ?? {}) },
  }));
  const isRefusal = finishReason === "refusal";
  const cut = finishReason === "length" ? "length" : finishReason === "content-filter" && "content_filter";
  return {
    content: isRefusal || (text === "" && calls.length > 0) ? null : text,
    refusal: isRefusal ? text : null,
    calls: calls.length > 0 ? calls : undefined,
    finish_reason: cut || (calls.length > 0 ? "tool_calls" : "stop"),
    usage: usage && {
      prompt_tokens: usage.inputTokens,
      completion_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
    },
  };
}

export function chatCompletion(head: ChatHead, answer: Answer) {
  const { content, refusal, calls, finish_reason, usage } = partsOf(answer);
  const message = { role: "assistant", content, refusal, tool_calls: calls };
  return { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage };
}

export const chatEvent = (data: object) => `data: ${JSON.stringify(data)}\n\n`;

const chunk = (head: ChatHead, fields: object) => chatEvent({ ...head, object: "chat.completion.chunk", ...fields });

/** The server-sent event for a piece of the answer's text. Only the first names the role. */
export function chatTextEvent(head: ChatHead, content: string, isFirst: boolean): string {
  const delta = { role: isFirst ? "assistant" : undefined, content };
  return chunk(head, { choices: [{ index: 0, delta, finish_reason: null }] });
}

/** The events that end a stream whose text has been sent. */
export function chatEndEvents(head: ChatHead, answer: Answer, wantsUsage: boolean): string {
  const { refusal, calls, finish_reason, usage } = partsOf(answer);
  const delta = { refusal: refusal ?? undefined, tool_calls: calls?.map((call, index) => ({ index, ...call })) };
  const last = chunk(head, { choices: [{ index: 0, delta, finish_reason }] });
  return `${last}${wantsUsage ? chunk(head, { choices: [], usage }) : ""}data: [DONE]\n\n`;
}

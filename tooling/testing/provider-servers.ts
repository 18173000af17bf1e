// Scripted servers that follow a provider's rules around any answering function. They count a word as a token.
import type { ChatReply, ChatRequest } from "./chat-server.js";

export type Answering = (request: ChatRequest) => ChatReply | Promise<ChatReply>;

const wordsOf = (text: string) => text.match(/\s*\S+\s*/g) ?? [];

/** It is longer than a short limit of tokens, and holds a label, a grade and a row that would mislead any reader. */
export const scriptedThought = `Maybe billing, or {"pass":false,"score":0}, or {"text":"A draft","expected":"sales"}.${" Let me see.".repeat(1000)}`;

/** What is left of the thought and the answer within a limit that counts both. */
function withinLimit(answer: string, limit: unknown, thought = scriptedThought) {
  const [thinking, saying] = [wordsOf(thought), wordsOf(answer)];
  const most = typeof limit === "number" ? limit : Infinity;
  return {
    thought: thinking.slice(0, most).join(""),
    text: saying.slice(0, Math.max(0, most - thinking.length)).join(""),
    thoughtTokens: Math.min(most, thinking.length),
    tokens: Math.min(most, thinking.length + saying.length),
    cut: thinking.length + saying.length > most,
  };
}

const inputTokensOf = ({ messages }: ChatRequest) => wordsOf(messages.map(({ content }) => content).join(" ")).length;

/** A stream of server-sent events. */
export function eventStream(events: readonly unknown[]): ChatReply {
  const body = events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join("");
  return { status: 200, body, headers: { "content-type": "text/event-stream" } };
}

interface Completion {
  readonly content: string;
  readonly cut: boolean;
  readonly tokens: number;
  readonly reasoningTokens?: number;
}

function completion(request: ChatRequest, { content, cut, tokens, reasoningTokens }: Completion): ChatReply {
  const { model, body } = request;
  const input = inputTokensOf(request);
  const details = reasoningTokens && { completion_tokens_details: { reasoning_tokens: reasoningTokens } };
  const usage = { prompt_tokens: input, completion_tokens: tokens, total_tokens: input + tokens, ...(details || {}) };
  const end = { finish_reason: cut ? "length" : "stop" };
  if (!body.stream) return { status: 200, body: { model, choices: [{ message: { content }, ...end }], usage } };
  const pieces = (content.match(/.{1,50}/gs) ?? []).map((piece) => ({
    model,
    choices: [{ delta: { content: piece } }],
  }));
  return eventStream([...pieces, { model, choices: [{ delta: {}, ...end }], usage }, "[DONE]"]);
}

/** Like OpenAI's reasoning models on chat completions: it refuses several settings, and thinks unseen within the limit. */
export function likeOpenAiReasoning(answer: Answering): Answering {
  const refusal = (param: string, message: string) => ({
    status: 400,
    body: { error: { message, type: "invalid_request_error", param, code: null } },
  });
  const unsupported = (param: string, more = "") =>
    refusal(param, `Unsupported parameter: '${param}' is not supported with this model.${more}`);
  return async (request) => {
    const { body, model } = request;
    const thinks = body.reasoning_effort !== "none";
    if ("max_tokens" in body) return unsupported("max_tokens", " Use 'max_completion_tokens' instead.");
    if ("stop" in body) return unsupported("stop");
    if (thinks && "top_p" in body) return unsupported("top_p");
    if (thinks && (body.temperature ?? 1) !== 1) {
      const message = `Unsupported value: 'temperature' does not support ${body.temperature} with this model. Only the default (1) value is supported.`;
      return refusal("temperature", message);
    }
    if (thinks && body.tools) {
      const message = `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions.`;
      return refusal("reasoning_effort", message);
    }
    const reply = await answer(request);
    if (typeof reply !== "string") return reply;
    const { text, cut, tokens, thoughtTokens } = withinLimit(
      reply,
      body.max_completion_tokens,
      thinks ? undefined : "",
    );
    return completion(request, { content: text, cut, tokens, reasoningTokens: thoughtTokens });
  };
}

/** Like Qwen3 on a server with no reasoning parser. Without `openingTag`, its chat template has written that tag. */
export function likeQwen3(answer: Answering, { openingTag = true } = {}): Answering {
  return async (request) => {
    const reply = await answer(request);
    if (typeof reply !== "string") return reply;
    const tagged = `${openingTag ? "<think>\n" : ""}${scriptedThought}\n</think>\n\n`;
    const { thought, text, cut, tokens } = withinLimit(reply, request.body.max_tokens, tagged);
    return completion(request, { content: thought + text, cut, tokens });
  };
}

/** Why Anthropic's Messages API would refuse this request. */
function claudeFault({ body, messages }: ChatRequest, thinks: boolean): string | undefined {
  if (typeof body.max_tokens !== "number") return "max_tokens: Field required";
  if (messages.length === 0) return "messages: at least one message is required";
  if (/"type":"text","text":"(\s|\\[nt])*"/.test(JSON.stringify([body.system, body.messages]))) {
    return "messages: text content blocks must contain non-whitespace text";
  }
  if (thinks && (body.temperature ?? 1) !== 1) return "`temperature` may only be set to 1 when thinking is enabled.";
  if (thinks && Number(body.top_p ?? 1) < 0.95) {
    return "`top_p` must be greater than or equal to 0.95 or unset when thinking is enabled.";
  }
  return undefined;
}

/** Like a Claude that thinks by default, on the Messages API. `answer` sees the system text as a first message. */
export function likeThinkingClaude(answer: Answering): Answering {
  return async (sent) => {
    const { body, model } = sent;
    const thinks = Object(body.thinking).type !== "disabled";
    const fault = claudeFault(sent, thinks);
    if (fault)
      return { status: 400, body: { type: "error", error: { type: "invalid_request_error", message: fault } } };
    const system = ((body.system ?? []) as { text: string }[]).map(({ text }) => ({ role: "system", content: text }));
    const request = { ...sent, messages: [...system, ...sent.messages] };
    const reply = await answer(request);
    if (typeof reply !== "string") return reply;

    const { thought: thinking, text, cut, tokens } = withinLimit(reply, body.max_tokens, thinks ? undefined : "");
    const content = [
      ...(thinking ? [{ type: "thinking", thinking, signature: "scripted" }] : []),
      ...(text ? [{ type: "text", text }] : []),
    ];
    const usage = { input_tokens: inputTokensOf(request), output_tokens: tokens };
    const end = { stop_reason: cut ? "max_tokens" : "end_turn" };
    const message = { type: "message", id: "scripted", role: "assistant", model, usage };
    if (!body.stream) return { status: 200, body: { ...message, content, ...end } };
    return eventStream([
      { type: "message_start", message },
      ...content.flatMap(({ type }, index) => [
        { type: "content_block_start", index, content_block: { type, [type]: "" } },
        {
          type: "content_block_delta",
          index,
          delta: { type: `${type}_delta`, [type]: type === "text" ? text : thinking },
        },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: end, usage },
      { type: "message_stop" },
    ]);
  };
}

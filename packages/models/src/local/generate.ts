import type { JsonSchema } from "@x/core";
import { type ModelRequest, type ModelResponse, WhetstoneError } from "@x/core";
import { jsonOf } from "@x/formats";
import type { Engine } from "./engine.js";
import { fitOf } from "./json-prefix.js";
import { samplerFor } from "./sampler.js";
import { weighLabels } from "./weigh-labels.js";

interface GenerateOptions {
  readonly signal?: AbortSignal;
  /** Gets the answer in pieces that add up to its text. */
  readonly onText?: (text: string) => void;
}

/** A small model often rambles until it is stopped, and each token takes time. */
const defaultMaxTokens = 128;
const leastForWholeReply = 512;

export async function generate(
  engine: Engine,
  request: ModelRequest,
  options: GenerateOptions,
): Promise<ModelResponse> {
  const { signal, onText } = options;
  const { outputSchema } = request;
  const prompt = promptOf(engine, request);
  if (request.settings?.labels) {
    const response = await weighLabels(engine, prompt, request, signal);
    onText?.(response.text);
    return response;
  }
  // A rewrite is about as long as the text that it rewrites, which is part of the prompt.
  const room = request.wholeReply || outputSchema ? Math.max(leastForWholeReply, prompt.length) : defaultMaxTokens;
  const most = Math.min(request.settings?.maxTokens ?? room, engine.contextLength - prompt.length);
  const stops = request.settings?.stop?.filter(Boolean) ?? [];
  const pick = samplerFor(request);
  const tokens: number[] = [];
  let sent = 0;

  let logits = await engine.decoder.begin(prompt, signal);
  for (;;) {
    signal?.throwIfAborted();
    const token = outputSchema ? pickFitting(engine, outputSchema, tokens, logits, pick) : pick(logits);
    const ended = engine.endTokens.has(token);
    if (!ended) tokens.push(token);
    // A token may be part of a character, so the text is decoded from its start each time.
    const whole = engine.decode(tokens);
    const cut = Math.min(...stops.map((stop) => whole.indexOf(stop)).filter((at) => at >= 0));
    const finishReason = ended || cut < Infinity ? "stop" : tokens.length >= most ? "length" : undefined;
    const text = finishReason ? whole.slice(0, cut) : settled(whole, stops);
    if (text.length > sent) {
      onText?.(text.slice(sent));
      sent = text.length;
    }
    if (finishReason) {
      const usage = { inputTokens: prompt.length, outputTokens: tokens.length + Number(ended) };
      return { text, finishReason, usage, cost: 0 };
    }
    logits = await engine.decoder.append(token);
  }
}

/** Picks among the tokens after which the answer can still fit the schema. */
function pickFitting(
  engine: Engine,
  schema: JsonSchema,
  tokens: readonly number[],
  logits: Float32Array,
  pick: (logits: Float32Array) => number,
): number {
  const before = engine.decode(tokens);
  if (fitOf(schema, before) === "whole") return engine.endToken;
  function fits(token: number): boolean {
    // Only an answer that is a bare number may end while it could still go on.
    if (engine.endTokens.has(token)) return /^-?\d/.test(before) && jsonOf(before) !== undefined;
    const text = engine.decode([...tokens, token]);
    if (!text.endsWith("\uFFFD")) return text !== before && fitOf(schema, text) !== "wrong";
    // Part of a character fits in a text, or where one of the schema's own names or choices may have it.
    return (
      fitOf(schema, text) !== "wrong" ||
      (/\P{ASCII}/u.test(JSON.stringify(schema)) && before.split('"').length % 2 === 0)
    );
  }
  const first = pick(logits);
  if (fits(first)) return first;
  const ranked = Array.from(logits.keys()).sort((a, b) => (logits[b] as number) - (logits[a] as number));
  return ranked.find(fits) ?? engine.endToken;
}

function promptOf({ id, contextLength, longestToken, encode }: Engine, request: ModelRequest): number[] {
  const tooLong = (size: string) =>
    new WhetstoneError(
      "MODEL_FAILED",
      `The prompt has ${size}; ${id} holds ${contextLength} tokens, answer included.`,
      {
        promptFailure: "too-long",
        hint: "Shorten the prompt or its input, or use fewer examples.",
      },
    );
  // Tokenizing megabytes takes many seconds, and the outcome is known.
  const characters = request.messages.reduce((sum, { content }) => sum + content.length, 0);
  if (characters > contextLength * longestToken) throw tooLong(`${characters} characters`);
  const prompt = encode(request);
  if (prompt.length >= contextLength) throw tooLong(`${prompt.length} tokens`);
  if (prompt.length === 0) throw new WhetstoneError("MODEL_FAILED", `The chat template of ${id} gave an empty prompt.`);
  return prompt;
}

/** `text` without an end that later tokens may change: half a character, or the start of a stop string. */
function settled(text: string, stops: readonly string[]): string {
  let end = text.length;
  while (text[end - 1] === "\uFFFD") end--;
  const longest = Math.max(0, ...stops.map((stop) => stop.length));
  for (let at = Math.max(0, end - longest); at < end; at++) {
    if (stops.some((stop) => stop.startsWith(text.slice(at, end)))) return text.slice(0, at);
  }
  return text.slice(0, end);
}

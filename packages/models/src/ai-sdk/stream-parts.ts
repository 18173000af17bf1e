import type { LanguageModelV3Reasoning, LanguageModelV3StreamPart, SharedV3Warning } from "@ai-sdk/provider";
import type { StreamPart } from "@x/core";
import type { Secrets } from "../secrets.js";
import { BrokenAnswer } from "./explain-failure.js";
import { type Result, toResponse } from "./to-response.js";

export interface StreamListener {
  onWarnings(warnings: readonly SharedV3Warning[]): void;
  /** The model has written something, be it only reasoning. */
  onOutput(): void;
}

/** The text in an AI SDK stream, with keys hidden, and then the whole response. */
export async function* streamParts(
  stream: AsyncIterable<LanguageModelV3StreamPart>,
  secrets: Secrets,
  listener: StreamListener,
): AsyncGenerator<StreamPart> {
  const content: Result["content"][number][] = [];
  let thought: LanguageModelV3Reasoning | undefined;
  let modelId: string | undefined;
  let held = "";
  for await (const part of stream) {
    if (part.type === "error") throw part.error;
    if (part.type === "stream-start") listener.onWarnings(part.warnings);
    if (part.type === "response-metadata") modelId ??= part.modelId;
    if (part.type.endsWith("-delta")) listener.onOutput();
    if (part.type === "tool-call") content.push(part);
    if (part.type === "reasoning-start" || part.type === "reasoning-delta") {
      if (part.type === "reasoning-start" || !thought) {
        thought = { type: "reasoning", text: "" };
        content.push(thought);
      }
      if (part.type === "reasoning-delta") thought.text += part.delta;
      thought.providerMetadata = part.providerMetadata ?? thought.providerMetadata;
    }
    if (part.type === "text-delta") {
      content.push({ type: "text", text: part.delta });
      const text = secrets.hideInAnswer(held + part.delta);
      const ready = text.length - secrets.undecided(text);
      held = text.slice(ready);
      if (ready > 0) yield { type: "text", text: text.slice(0, ready) };
    }
    if (part.type === "finish") {
      const response = toResponse({ ...part, content, response: { modelId } }, secrets);
      if (held) yield { type: "text", text: held };
      yield { type: "finish", response };
      return;
    }
  }
  throw new BrokenAnswer("the stream ended before the answer did");
}

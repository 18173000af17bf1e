import type {
  LanguageModelV2Content,
  LanguageModelV2FinishReason,
  LanguageModelV2Usage,
  LanguageModelV3Content,
  LanguageModelV3FinishReason,
  LanguageModelV3Usage,
} from "@ai-sdk/provider";
import type { ModelResponse, ToolCall } from "@x/core";
import type { Secrets } from "../secrets.js";

export interface Result {
  readonly content: readonly (LanguageModelV2Content | LanguageModelV3Content)[];
  readonly finishReason: LanguageModelV2FinishReason | LanguageModelV3FinishReason;
  readonly usage?: LanguageModelV2Usage | LanguageModelV3Usage;
}

/** The answer in a result of either version of the specification. Reasoning is no part of it. */
export function toResponse({ content, finishReason, usage }: Result, secrets: Secrets): ModelResponse {
  const reason = typeof finishReason === "string" ? finishReason : finishReason.unified;
  if (reason === "error") throw new Error("the answer broke off");
  let text = "";
  const toolCalls: ToolCall[] = [];
  for (const part of content) {
    if (part.type === "text") text += part.text;
    if (part.type === "tool-call" && !part.providerExecuted) {
      const [id, name] = [secrets.hideInAnswer(part.toolCallId), secrets.hideInAnswer(part.toolName)];
      toolCalls.push({ id, name, arguments: parseArguments(secrets.hideInAnswer(part.input)) });
    }
  }
  const [inputTokens, outputTokens] = [total(usage?.inputTokens), total(usage?.outputTokens)];
  return {
    text: secrets.hideInAnswer(text),
    ...(toolCalls.length > 0 && { toolCalls }),
    finishReason: reason === "unknown" ? "other" : reason,
    ...(inputTokens !== undefined && outputTokens !== undefined && { usage: { inputTokens, outputTokens } }),
  };
}

function total(tokens: number | { total: number | undefined } | undefined): number | undefined {
  const count = typeof tokens === "object" ? tokens?.total : tokens;
  return Number.isFinite(count) ? count : undefined;
}

function parseArguments(input: string): unknown {
  try {
    return JSON.parse(input.trim() || "{}");
  } catch {
    return input;
  }
}

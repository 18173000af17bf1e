import type {
  LanguageModelV2Content,
  LanguageModelV2FinishReason,
  LanguageModelV3Content,
  LanguageModelV3FinishReason,
  SharedV3ProviderMetadata,
} from "@ai-sdk/provider";
import type { ModelResponse, ToolCall } from "@x/core";
import type { Secrets } from "../secrets.js";
import { BrokenAnswer } from "./explain-failure.js";
import { signatureOf } from "./signature.js";
import { type SdkUsage, toUsage } from "./to-usage.js";

export interface Result {
  readonly content: readonly (LanguageModelV2Content | LanguageModelV3Content)[];
  readonly finishReason: LanguageModelV2FinishReason | LanguageModelV3FinishReason;
  readonly usage?: SdkUsage;
  readonly providerMetadata?: SharedV3ProviderMetadata;
  readonly response?: { readonly modelId?: string; readonly body?: unknown };
}

/** How OpenRouter, vLLM and DeepSeek end an answer that they could not finish. */
const brokenOff = /^(error|abort|insufficient_system_resource)$/;

/** The answer in a result of any version of the specification. */
export function toResponse(result: Result, { hideInAnswer: hide }: Secrets): ModelResponse {
  const { finishReason: end, response } = result;
  // Older providers keep the server's own word for the end, and a refusal, only in the body.
  const choice = Object(response?.body).choices?.[0];
  const { unified, raw = choice?.finish_reason } = typeof end === "string" ? { unified: end } : end;
  if (unified === "error" || brokenOff.test(raw)) throw new BrokenAnswer("the answer broke off");
  const refusal: string = typeof choice?.message?.refusal === "string" ? choice.message.refusal : "";
  const refused = refusal !== "" || raw === "refusal" || (unified === "content-filter" && raw === "stop");

  let text = "";
  const thoughts: { text: string }[] = [];
  const toolCalls: ToolCall[] = [];
  for (const part of result.content) {
    if (part.type === "text") text += part.text;
    if (part.type === "reasoning") thoughts.push({ ...part, text: hide(part.text) });
    if (part.type === "tool-call" && !part.providerExecuted) {
      const signature = signatureOf(part, toolCalls.length === 0 ? thoughts : []);
      const call = {
        id: hide(part.toolCallId),
        name: hide(part.toolName),
        arguments: parseArguments(hide(part.input)),
      };
      toolCalls.push({ ...call, ...(signature && { signature }) });
    }
  }
  const reasoning = thoughts.flatMap((thought) => thought.text || []).join("\n\n");
  const usage = toUsage(result.usage, result.providerMetadata);
  return {
    text: hide(text || refusal),
    ...(reasoning && { reasoning }),
    ...(response?.modelId && { answeredBy: hide(response.modelId) }),
    ...(toolCalls.length > 0 && { toolCalls }),
    finishReason: refused ? "refusal" : unified === "unknown" ? "other" : unified,
    ...(usage && { usage }),
  };
}

function parseArguments(input: string): unknown {
  try {
    return JSON.parse(input.trim() || "{}");
  } catch {
    return input;
  }
}

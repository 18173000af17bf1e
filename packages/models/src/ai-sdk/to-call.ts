import type { JSONSchema7, LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";
import { type JsonSchema, type Message, WhetstoneError } from "@x/core";
import type { WireRequest } from "./refused-settings.js";
import { claudeThinking, geminiOptions } from "./signature.js";

interface Recipient {
  readonly isClaude: boolean;
  /** How many of the first messages to mark for Anthropic's cache. */
  readonly cached: number;
}

const cacheMark = { providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } };

/** A request as the AI SDK takes it. Versions 2 to 4 of its specification agree on every field used here. */
export function toCall(request: WireRequest, { isClaude, cached }: Recipient): LanguageModelV3CallOptions {
  const { messages, settings = {}, tools, outputSchema } = request;
  return {
    prompt: messages.map((message, at) => ({
      ...toMessage(message, at, messages, isClaude),
      ...(at === cached - 1 && cacheMark),
    })),
    temperature: settings.temperature,
    topP: settings.topP,
    maxOutputTokens: request.renameLimit ? undefined : settings.maxTokens,
    stopSequences: settings.stop?.length ? [...settings.stop] : undefined,
    seed: settings.seed,
    tools: tools?.length
      ? tools.map(({ name, description, parameters }) => ({
          type: "function",
          name,
          description,
          inputSchema: toSchema(parameters),
        }))
      : undefined,
    responseFormat: outputSchema && { type: "json", schema: toSchema(outputSchema) },
  };
}

function toMessage(message: Message, at: number, all: readonly Message[], isClaude: boolean): LanguageModelV3Message {
  const { role, content, toolCalls = [], toolCallId } = message;
  if (role === "system") return { role, content };
  const text = { type: "text", text: content } as const;
  if (role === "user") return { role, content: [text] };
  if (role === "assistant") {
    const calls = toolCalls.map(({ id, name, arguments: input, signature }) => {
      const providerOptions = geminiOptions(signature);
      return { type: "tool-call", toolCallId: id, toolName: name, input: input ?? {}, providerOptions } as const;
    });
    const thinking = isClaude ? toolCalls.flatMap(({ signature }) => claudeThinking(signature)) : [];
    return { role, content: [...thinking, ...(content === "" && calls.length > 0 ? [] : [text]), ...calls] };
  }
  const call = all
    .slice(0, at)
    .flatMap((earlier) => earlier.toolCalls ?? [])
    .findLast(({ id }) => id === toolCallId);
  if (!call) {
    throw new WhetstoneError("INVALID_ARGUMENT", "This tool message answers no tool call before it.", {
      place: { field: `messages.${at}.toolCallId` },
      hint: "Give it the id of one of an earlier assistant message's toolCalls.",
    });
  }
  const output = { type: "text", value: content } as const;
  return { role, content: [{ type: "tool-result", toolCallId: call.id, toolName: call.name, output }] };
}

/** A copy, since a provider may change the schema that it is given, and a prompt's is frozen. */
function toSchema(schema: JsonSchema): JSONSchema7 {
  return JSON.parse(JSON.stringify(schema));
}

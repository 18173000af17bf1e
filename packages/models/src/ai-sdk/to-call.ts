import type { JSONSchema7, LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";
import { type JsonSchema, type Message, type ModelRequest, WhetstoneError } from "@x/core";

/** A request as the AI SDK takes it. Versions 2 and 3 of its specification agree on every field used here. */
export function toCall(request: ModelRequest, abortSignal?: AbortSignal): LanguageModelV3CallOptions {
  const { messages, settings = {}, tools, outputSchema } = request;
  return {
    prompt: messages.map(toMessage),
    temperature: settings.temperature,
    topP: settings.topP,
    maxOutputTokens: settings.maxTokens,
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
    abortSignal,
  };
}

function toMessage(message: Message, at: number, all: readonly Message[]): LanguageModelV3Message {
  const { role, content, toolCalls = [], toolCallId } = message;
  if (role === "system") return { role, content };
  const text = { type: "text", text: content } as const;
  if (role === "user") return { role, content: [text] };
  if (role === "assistant") {
    const calls = toolCalls.map(
      (call) => ({ type: "tool-call", toolCallId: call.id, toolName: call.name, input: call.arguments ?? {} }) as const,
    );
    return { role, content: content === "" && calls.length > 0 ? calls : [text, ...calls] };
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

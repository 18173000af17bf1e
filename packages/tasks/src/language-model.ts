import { type JsonSchema, type Model, type ModelResponse, readConversation, WhetstoneError } from "@x/core";

/** The part of the AI SDK's call options that a run can honour. */
interface Call {
  readonly prompt: readonly unknown[];
  readonly temperature?: number;
  readonly topP?: number;
  readonly maxOutputTokens?: number;
  readonly stopSequences?: readonly string[];
  readonly seed?: number;
  readonly tools?: readonly { type: string; name: string; description?: string; inputSchema?: unknown }[];
  readonly toolChoice?: { readonly type: string };
  readonly responseFormat?: { readonly type: string; readonly schema?: unknown };
  readonly abortSignal?: AbortSignal;
}

const endings = {
  stop: "stop",
  length: "length",
  "tool-calls": "tool-calls",
  "content-filter": "content-filter",
  refusal: "content-filter",
  other: "other",
} as const;

/** `model` as a language model of the AI SDK's specification v3, which AI SDK 6 and 7 take. */
export function languageModelOf(model: Model) {
  async function doGenerate(call: Call) {
    const {
      tools,
      toolChoice,
      responseFormat: format,
      temperature,
      topP,
      maxOutputTokens: maxTokens,
      stopSequences: stop,
      seed,
    } = call;
    if (tools?.some(({ type }) => type !== "function") || (toolChoice && toolChoice.type !== "auto")) {
      throw new WhetstoneError(
        "INVALID_ARGUMENT",
        "A run's model takes only function tools, and chooses among them itself.",
      );
    }
    const request = {
      messages: readConversation(call.prompt, "prompt"),
      settings: { temperature, topP, maxTokens, stop, seed },
      tools: tools?.map(({ name, description, inputSchema }) => ({
        name,
        description,
        parameters: inputSchema as JsonSchema,
      })),
      outputSchema:
        format?.type === "json" ? ((format.schema as JsonSchema | undefined) ?? { type: "object" }) : undefined,
    };
    return resultOf(await model.generate(request, { signal: call.abortSignal }));
  }

  async function doStream(call: Call) {
    const { content, finishReason, usage } = await doGenerate(call);
    const parts = [
      ...content.flatMap((part) =>
        part.type === "text"
          ? [
              { type: "text-start" as const, id: "0" },
              { type: "text-delta" as const, id: "0", delta: part.text },
              { type: "text-end" as const, id: "0" },
            ]
          : [],
      ),
      ...content.filter((part) => part.type === "tool-call"),
      { type: "finish" as const, finishReason, usage },
    ];
    const stream = new ReadableStream<(typeof parts)[number]>({
      start(controller) {
        for (const part of parts) controller.enqueue(part);
        controller.close();
      },
    });
    return { stream };
  }

  return {
    specificationVersion: "v3" as const,
    provider: "whetstone",
    modelId: model.id,
    supportedUrls: {},
    doGenerate,
    doStream,
  };
}

function resultOf({
  text,
  toolCalls = [],
  finishReason = toolCalls.length > 0 ? "tool-calls" : "stop",
  usage,
}: ModelResponse) {
  const calls = toolCalls.map(({ id, name, arguments: given }) => ({
    type: "tool-call" as const,
    toolCallId: id,
    toolName: name,
    input: typeof given === "string" ? given : JSON.stringify(given ?? {}),
  }));
  return {
    content: [...(text ? [{ type: "text" as const, text }] : []), ...calls],
    finishReason: { unified: endings[finishReason], raw: finishReason },
    usage: {
      inputTokens: { total: usage?.inputTokens, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
      outputTokens: { total: usage?.outputTokens, text: undefined, reasoning: undefined },
    },
    warnings: [],
  };
}

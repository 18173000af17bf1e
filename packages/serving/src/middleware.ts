// Types alone: nothing of the AI SDK is loaded.
import type {
  LanguageModelV3,
  LanguageModelV3Content,
  LanguageModelV3GenerateResult,
  LanguageModelV3Middleware,
  LanguageModelV3StreamPart,
} from "@ai-sdk/provider";
import { costOf } from "@x/core";
import { type AiSdkModel, resolveModel } from "@x/models";
import { accept, type ServingState } from "./call.js";
import { isTimeout } from "./draft.js";
import { checkRecordable, type Recordable, record } from "./own-calls.js";
import { newExecutionId } from "./snapshot.js";
import type { Outcome } from "./types.js";

export type MiddlewareOptions = Pick<Outcome, "input" | "metadata">;

type Ending = Partial<Pick<LanguageModelV3GenerateResult, "usage" | "finishReason">> &
  Pick<Outcome, "error" | "stopped">;

/** The endings that can make a reply no answer. */
const endings: Record<string, Outcome["finishReason"]> = { length: "length", "content-filter": "content-filter" };

/** Each result has the type that the wrapped model gives it, so that the middleware suits AI SDK 6 and 7 alike. */
export interface AiSdkMiddleware {
  readonly specificationVersion: "v3";
  wrapGenerate<Result>(call: { doGenerate(): PromiseLike<Result>; model: AiSdkModel }): Promise<Result>;
  wrapStream<Result>(call: { doStream(): PromiseLike<Result>; model: AiSdkModel }): Promise<Result>;
}

/** Records each call of the wrapped model, and puts the id in `providerMetadata.whetstone.executionId`. */
export function middleware(serving: ServingState, resolved: Recordable, options: MiddlewareOptions): AiSdkMiddleware {
  const { clock, context } = serving;
  const given = accept(serving, options.input ?? {}, {
    metadata: options.metadata,
    user: checkRecordable(resolved).user,
  });
  const [input, metadata] = [options.input && given.input.values, given.metadata?.values];

  async function watch(wrapped: LanguageModelV3, signal?: AbortSignal) {
    const model = `${wrapped.provider.split(".")[0]}:${wrapped.modelId}`;
    const { prices } = context;
    const price = prices?.[model] ?? (await resolveModel(wrapped, { prices })).price;
    const started = clock();
    const id = newExecutionId(Math.floor(started), context.newId());
    let recording: Promise<string> | undefined;
    function end(content: readonly LanguageModelV3Content[], { usage: tokens, finishReason, error, stopped }: Ending) {
      const [inputTokens, outputTokens] = [tokens?.inputTokens.total, tokens?.outputTokens.total];
      const usage = inputTokens === undefined || outputTokens === undefined ? undefined : { inputTokens, outputTokens };
      const cached = {
        cacheReadTokens: tokens?.inputTokens.cacheRead,
        cacheWriteTokens: tokens?.inputTokens.cacheWrite,
      };
      recording ??= record(serving, resolved, {
        id,
        input,
        metadata,
        model,
        usage,
        cost: usage && price && costOf({ ...usage, ...cached }, price),
        latencyMs: Math.max(0, clock() - started),
        output:
          content.length > 0 || !error
            ? content.map((part) => (part.type === "text" ? part.text : "")).join("")
            : undefined,
        toolCalls: content.flatMap((part) =>
          part.type === "tool-call" && !part.providerExecuted
            ? { id: part.toolCallId, name: part.toolName, arguments: part.input }
            : [],
        ),
        finishReason: finishReason?.raw === "refusal" ? "refusal" : endings[finishReason?.unified ?? ""],
        error: error ?? (finishReason?.unified === "error" ? "The answer broke off." : undefined),
        stopped,
      });
      return recording;
    }
    return {
      end,
      failed: (content: readonly LanguageModelV3Content[]) => async (error: unknown) => {
        await end(content, { error, stopped: signal?.aborted && !isTimeout(signal.reason) });
        throw error;
      },
      tagged: <T extends Pick<LanguageModelV3GenerateResult, "providerMetadata">>(part: T): T => ({
        ...part,
        providerMetadata: { ...part.providerMetadata, whetstone: { executionId: id } },
      }),
    };
  }

  const recorder: LanguageModelV3Middleware = {
    specificationVersion: "v3",
    async wrapGenerate({ doGenerate, model, params }) {
      const { end, failed, tagged } = await watch(model, params?.abortSignal);
      const result = await doGenerate().then(undefined, failed([]));
      await end(result.content, result);
      return tagged(result);
    },
    async wrapStream({ doStream, model, params }) {
      const { end, failed, tagged } = await watch(model, params?.abortSignal);
      const content: LanguageModelV3Content[] = [];
      const result = await doStream().then(undefined, failed(content));
      const reader = result.stream.getReader();
      let error: unknown;
      const stream = new ReadableStream<LanguageModelV3StreamPart>({
        async pull(controller) {
          const { done, value: part } = await reader.read().catch(failed(content));
          if (done) {
            await end(content, { error: error ?? "The stream broke off." });
            return controller.close();
          }
          if (part.type === "text-delta") content.push({ type: "text", text: part.delta });
          if (part.type === "tool-call") content.push(part);
          if (part.type === "error") error ??= part.error;
          if (part.type === "finish") await end(content, { ...part, error });
          controller.enqueue(part.type === "finish" ? tagged(part) : part);
        },
        async cancel(reason) {
          await end(content, { error: error ?? reason, stopped: error === undefined && !isTimeout(reason) });
          await reader.cancel(reason);
        },
      });
      return { ...result, stream };
    },
  };
  // Versions 3 and 4 of the specification agree on every field that is read here, and the others pass through.
  return recorder as AiSdkMiddleware;
}

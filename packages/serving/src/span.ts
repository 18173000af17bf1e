import { context, type Span, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { isWhetstoneError, type ModelResponse, type Prompt } from "@x/core";
import type { Draft } from "./draft.js";

// The names are those of OpenTelemetry's conventions for GenAI inference spans. No span holds a text or a user.
// package.json holds the API at 1.9, since a copy that is newer than the application's ignores its SDK.

export function startSpan(draft: Draft, modelId: string, prompt: Prompt, streaming: boolean): Span {
  const colon = modelId.indexOf(":");
  const [provider, model] = [colon < 0 ? "unknown" : modelId.slice(0, colon), modelId.slice(colon + 1)];
  // A sampler sees only the attributes that a span starts with.
  const span = trace.getTracer("whetstone").startSpan(`chat ${model}`, {
    kind: provider === "local" ? SpanKind.INTERNAL : SpanKind.CLIENT,
    attributes: { "gen_ai.operation.name": "chat", "gen_ai.provider.name": provider, "gen_ai.request.model": model },
  });
  if (!span.isRecording()) return span;
  const { temperature, topP, maxTokens, stop, seed } = prompt.settings ?? {};
  return span.setAttributes({
    "gen_ai.prompt.name": draft.name,
    "gen_ai.output.type": prompt.outputSchema && "json",
    "gen_ai.request.stream": streaming || undefined,
    "gen_ai.request.temperature": temperature,
    "gen_ai.request.top_p": topP,
    "gen_ai.request.max_tokens": maxTokens,
    "gen_ai.request.stop_sequences": stop && [...stop],
    "gen_ai.request.seed": seed,
    "whetstone.execution.id": draft.id,
    "whetstone.prompt.version": draft.version,
    "whetstone.rollout.id": draft.rollout,
  });
}

/** Makes the span the parent of those that `work` starts, such as an HTTP client's. */
export function inSpan<T>(span: Span, work: () => T): T {
  return span.isRecording() || trace.isSpanContextValid(span.spanContext())
    ? context.with(trace.setSpan(context.active(), span), work)
    : work();
}

export function endSpan(span: Span, draft: Draft, finishReason?: ModelResponse["finishReason"], error?: unknown): void {
  if (span.isRecording()) {
    const type = isWhetstoneError(error) ? error.code : error instanceof Error ? error.name : "_OTHER";
    span.setAttributes({
      "gen_ai.usage.input_tokens": draft.usage?.inputTokens,
      "gen_ai.usage.output_tokens": draft.usage?.outputTokens,
      "gen_ai.response.finish_reasons": finishReason && [finishReason.replace("-", "_")],
      "whetstone.injection": draft.flags.length > 0 || undefined,
      "error.type": error === undefined ? undefined : type,
    });
    // Without the message, which may quote the prompt.
    if (error !== undefined) span.setStatus({ code: SpanStatusCode.ERROR });
  }
  span.end();
}

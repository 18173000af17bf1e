import {
  type Attributes,
  SpanKind,
  type SpanOptions,
  SpanStatusCode,
  type TracerProvider,
  trace,
} from "@opentelemetry/api";
import { expect, onTestFinished, test } from "vitest";
import { failureOf, setUp } from "./setup.js";

/** Registers a tracer that keeps the spans that have ended. */
function collectSpans() {
  const ended: object[] = [];
  function startSpan(name: string, { kind, attributes }: SpanOptions) {
    const data = { name, kind, attributes: { ...attributes }, status: undefined as unknown };
    const span = {
      isRecording: () => true,
      setAttributes: (more: Attributes) => Object.assign(data.attributes, more) && span,
      setStatus: (status: unknown) => Object.assign(data, { status }) && span,
      end: () => ended.push(data),
    };
    return span;
  }
  trace.setGlobalTracerProvider({ getTracer: () => ({ startSpan }) } as unknown as TracerProvider);
  // As an application on an older copy of the API leaves it. A newer copy than that would make no span, and say nothing.
  globalThis[Symbol.for("opentelemetry.js.api.1")].version = "1.9.0";
  onTestFinished(() => trace.disable());
  return ended;
}

test("a span has the conventions' attributes, and no text or user", async () => {
  const response = { text: "secret answer", finishReason: "stop", usage: { inputTokens: 7, outputTokens: 2 } } as const;
  const { whetstone } = await setUp({ model: { id: "openai:scripted", generate: async () => response } });
  const version = await whetstone.commit("p", {
    template: "secret {{text}}",
    settings: { temperature: 0, maxTokens: 9 },
  });
  const spans = collectSpans();
  const { id } = await whetstone.execute("p", { text: "secret value" }, { user: "secret user" });
  await failureOf(whetstone.execute("p", { secret: 1 }));
  expect(spans[0]).toEqual({
    name: "chat scripted",
    kind: SpanKind.CLIENT,
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": "scripted",
      "gen_ai.prompt.name": "p",
      "gen_ai.request.temperature": 0,
      "gen_ai.request.max_tokens": 9,
      "gen_ai.usage.input_tokens": 7,
      "gen_ai.usage.output_tokens": 2,
      "gen_ai.response.finish_reasons": ["stop"],
      "whetstone.execution.id": id,
      "whetstone.prompt.version": version.id,
    },
  });
  expect(spans.slice(1)).toMatchObject([
    { status: { code: SpanStatusCode.ERROR }, attributes: { "error.type": "MISSING_VARIABLE" } },
  ]);
  expect(JSON.stringify(spans)).not.toContain("secret");
});

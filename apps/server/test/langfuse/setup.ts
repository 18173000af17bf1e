import type { WhetstoneOptions } from "@x/integration";
import { expect } from "vitest";
import { langfuseRoutes } from "../../src/langfuse/routes.js";
import { serve } from "../serve.js";

export const start = Date.UTC(2026, 0, 1);
export const traceId = (n = 1) => n.toString(16).padStart(32, "a");
export const spanId = (n: number) => n.toString(16).padStart(16, "b");

/** The span `n` ends after `n` seconds. Span 9 is the root. */
export function span(n: number, attributes: Record<string, string | number> = {}, trace = 1) {
  return {
    traceId: traceId(trace),
    spanId: spanId(n),
    parentSpanId: n === 9 ? "" : spanId(9),
    startTimeUnixNano: `${start - 10_000}000000`,
    endTimeUnixNano: `${start - 10_000 + n * 1000}000000`,
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key: /^(user|gen_ai)\./.test(key) ? key : `langfuse.observation.${key}`,
      value: typeof value === "string" ? { stringValue: value } : { intValue: value },
    })),
  };
}

export const generation = (n: number, attributes = {}, trace = 1) =>
  span(n, { type: "generation", "prompt.name": "p", "prompt.version": 1, ...attributes }, trace);
export const exported = (...spans: object[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

export async function setUp(options: WhetstoneOptions = {}) {
  const state = { now: start };
  const served = await serve({}, { clock: () => state.now, ...options });
  const { whetstone } = served;
  async function call(request: string, ...rest: [body?: unknown, sent?: Parameters<typeof served.call>[2]]) {
    const [method, path] = request.replace(" ", " /api/public/").split(" ");
    const reply = await served.call(`${method} ${path}`, ...rest);
    const declared = langfuseRoutes.find(
      (each) => each.method === method && new RegExp(`^${each.path.replace(/{\w+}/g, "[^/?]+")}(\\?|$)`).test(path),
    );
    if (reply.status >= 400) expect(reply.body).toEqual({ message: expect.any(String), error: expect.any(String) });
    if (reply.status <= 201 && typeof reply.body === "object")
      expect(declared.reply.parse(reply.body)).toEqual(reply.body);
    return reply;
  }
  return {
    ...served,
    state,
    call,
    create: async (name: string, prompt: unknown, more = {}) =>
      (await call("POST v2/prompts", { name, prompt, type: Array.isArray(prompt) ? "chat" : "text", ...more })).body,
    get: async (path: string) => (await call(`GET v2/prompts/${path}`)).body,
    send: (...spans: object[]) => call("POST otel/v1/traces", exported(...spans)),
    score: (fields: object) =>
      call("POST scores", { traceId: traceId(), name: "good", value: 1, dataType: "BOOLEAN", ...fields }),
    executions: async () => (await whetstone.records.executions()).items,
    feedback: async () => (await whetstone.records.list()).items,
    notKept: async () => (await call("GET whetstone/not-kept")).body,
  };
}

import * as z from "zod";
import { readBytes, readJson } from "../guards/body.js";
import { check, route } from "../route.js";
import { count } from "../schemas/common.js";
import type { Services } from "../services.js";
import { decodeRequest, encodeResponse, exportRequest, span } from "./otlp.js";
import { readSpan } from "./spans.js";

const protobuf = "application/x-protobuf";

export const traceRoute = route({
  id: "langfuseAddTraces",
  summary: "Store the generations that name a prompt as executions: OTLP in JSON or protobuf",
  method: "POST",
  path: "/api/public/otel/v1/traces",
  scope: "record",
  reply: z.object({ partialSuccess: z.object({ rejectedSpans: count, errorMessage: z.string() }).optional() }),
  async handle({ context: { env } }, { whetstone, limits }) {
    const isProtobuf = env.incoming.headers["content-type"]?.toLowerCase().startsWith(protobuf);
    // An exporter sends 512 spans at once, and drops them all if they are refused.
    const roomy = { ...limits, bodyBytes: 4 * limits.bodyBytes };
    const body = isProtobuf ? decodeRequest(await readBytes(env, roomy)) : await readJson(env, roomy);
    const given = (check(exportRequest, body).resourceSpans ?? [])
      .flatMap(({ scopeSpans }) => scopeSpans ?? [])
      .flatMap(({ spans }) => spans ?? [])
      .map((each) => span.safeParse(each));
    const malformed = given.flatMap(({ error }, at) =>
      error ? `Span ${at + 1} of the request: ${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}.` : [],
    );
    const spans = given.flatMap(({ data }) => data ?? []);
    const refused = [...malformed, ...(await whetstone.forServer.langfuse.addSpans(spans.map(readSpan)))];
    const errorMessage = refused.slice(0, 5).join(" ");
    const partialSuccess = errorMessage ? { rejectedSpans: refused.length, errorMessage } : undefined;
    if (!isProtobuf) return { partialSuccess };
    return new Response(Buffer.from(encodeResponse(partialSuccess)), { headers: { "content-type": protobuf } });
  },
});

/** Sees to the traces and scores that have waited their time, until the function that it returns is called. */
export function keepSettling({ whetstone, explain }: Services): () => void {
  const settle = () => void whetstone.forServer.langfuse.settle().catch(explain);
  const timer = setInterval(settle, 60_000).unref();
  return () => clearInterval(timer);
}

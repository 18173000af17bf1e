// @ts-nocheck: its packages are installed only by check-langfuse.sh.
// An application on the AI SDK, of the major version in its argument, that links a Langfuse prompt and scores its trace.
import { LangfuseClient } from "@langfuse/client";
import { LangfuseSpanProcessor } from "@langfuse/otel";
import { propagateAttributes, startActiveObservation } from "@langfuse/tracing";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const baseUrl = process.env.LANGFUSE_BASE_URL;
if (!baseUrl?.startsWith("http://127.0.0.1:")) throw new Error("LANGFUSE_BASE_URL must be a loopback address.");
const langfuse = new LangfuseClient({ baseUrl });
const provider = new NodeTracerProvider({ spanProcessors: [new LangfuseSpanProcessor({ baseUrl })] });
provider.register();

const isSeven = process.argv[2] === "7";
const { generateText, registerTelemetry } = await import(isSeven ? "ai" : "ai6");
if (isSeven) registerTelemetry(new (await import("@langfuse/vercel-ai-sdk")).LangfuseVercelAiSdkIntegration());

const scripted = {
  ...{ specificationVersion: "v3", provider: "scripted", modelId: "small", supportedUrls: {} },
  doGenerate: async () => ({
    content: [{ type: "text", text: "cards" }],
    finishReason: { unified: "stop" },
    usage: { inputTokens: { total: 12, noCache: 4, cacheRead: 8 }, outputTokens: { total: 3, text: 1, reasoning: 2 } },
    warnings: [],
  }),
};

const prompt = await langfuse.prompt.get("triage");
const [{ content: system }, ...messages] = prompt.compile({ text: "My card is gone" });
const linked = isSeven
  ? { runtimeContext: { langfusePrompt: prompt }, telemetry: { includeRuntimeContext: { langfusePrompt: true } } }
  : { experimental_telemetry: { isEnabled: true, metadata: { langfusePrompt: prompt.toJSON() } } };
await startActiveObservation("request", (root) =>
  propagateAttributes({ userId: "ann" }, async () => {
    await generateText({ model: scripted, system, messages, ...linked });
    langfuse.score.create({ traceId: root.traceId, name: "thumb", value: 1, dataType: "BOOLEAN" });
  }),
);
await provider.shutdown();
await langfuse.shutdown();

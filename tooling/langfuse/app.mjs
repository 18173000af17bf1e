// @ts-nocheck: its packages are installed only by check-langfuse.sh.
// An application that knows only Langfuse's SDK. It prints what it saw, for check.ts to judge.
import { LangfuseClient } from "@langfuse/client";
import { LangfuseSpanProcessor } from "@langfuse/otel";
import { propagateAttributes, startActiveObservation, startObservation } from "@langfuse/tracing";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const baseUrl = process.env.LANGFUSE_BASE_URL;
if (!baseUrl?.startsWith("http://127.0.0.1:")) throw new Error("LANGFUSE_BASE_URL must be a loopback address.");
const langfuse = new LangfuseClient({ baseUrl });
const provider = new NodeTracerProvider({ spanProcessors: [new LangfuseSpanProcessor({ baseUrl })] });
provider.register();

const name = process.argv[2];
const get = (name, options) => langfuse.prompt.get(name, { cacheTtlSeconds: 0, ...options });
const chat = (system) => [
  { role: "developer", content: system },
  { type: "placeholder", name: "history" },
  { role: "user", content: "{{text}}" },
];
await langfuse.prompt.create({ name: `${name}/tone`, prompt: "Be {brief}.", labels: ["production"] });
await langfuse.prompt.create({ name, type: "chat", prompt: chat("Route it."), labels: ["production"], tags: [name] });
await langfuse.prompt.create({
  name,
  type: "chat",
  prompt: chat(`@@@langfusePrompt:name=${name}/tone|label=production@@@`),
  config: { model: "small" },
  commitMessage: "Shorter",
});
const first = await get(name);
await langfuse.prompt.update({ name, version: 2, newLabels: ["production"] });
const second = await get(name);
const listed = await langfuse.api.prompts.list({ tag: name });
const messages = second.compile({ text: "<My card> & $&" }, { history: [{ role: "user", content: "Hi" }] });
const improved = (await get("improved")).compile({ text: "<My card> & $&" });

await startActiveObservation("request", async (root) => {
  const measures = { model: "small", usageDetails: { input: 12, output: 1 } };
  const generation = startObservation(
    "route",
    { prompt: second, input: messages, ...measures },
    { asType: "generation" },
  );
  generation.update({ output: "cards" }).end();
  await provider.forceFlush();
  langfuse.score.observation(generation, { name: "stars", value: 1, comment: "Wrong team" });
  await langfuse.score.flush();
  propagateAttributes({ userId: "ann" }, () => root.update({ output: "done" }));
});
const earlier = startObservation("route", { prompt: first, output: "billing" }, { asType: "generation" });
earlier.end();
await provider.shutdown();
await langfuse.api.scores.create({ traceId: earlier.traceId, name: "thumb", value: 1, dataType: "BOOLEAN" });

await langfuse.prompt.create({ name: `${name}/spare`, prompt: "Soon gone", labels: ["production"] });
await langfuse.prompt.delete(`${name}/spare`);
const gone = await get(`${name}/spare`, { fallback: "Fallback" });
await langfuse.shutdown();

const versions = [first, second, await get(name, { version: 1 }), await get(name, { label: "latest" })];
console.log(
  JSON.stringify({
    versions: versions.map(({ version }) => version),
    details: [second.config, second.commitMessage, second.labels],
    listed: listed.data.map(({ name, versions }) => [name, versions]),
    messages,
    improved,
    fellBack: gone.isFallback,
  }),
);

import assert from "node:assert";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { ModelRequest } from "@x/core";
import { type Embedder, hashOf, type Message, type Model, messageOf } from "@x/core";
import { grade } from "./grade.js";
import type { Task } from "./task.js";

export interface Count {
  calls: number;
  /** Calls to the model named "writer": reflections, proposals and summaries. */
  writerCalls: number;
  /** Calls at temperature 0 that had been made before, which a cache would have spared. */
  repeats: number;
  inputTokens: number;
  outputTokens: number;
}

export interface Meter extends Count {
  /** The first thing that went wrong. Some optimisers score a failed call as a wrong answer and go on. */
  fault?: string;
}

export interface Upstream {
  readonly model: Model;
  readonly embedder: Embedder;
  /** The most output tokens of an answer, and of a reflection. */
  readonly maxTokens: { readonly task: number; readonly writer: number };
}

interface MeterOptions {
  readonly task: Pick<Task, "kind" | "labels">;
  readonly seed: number;
  /** Calls past this many are refused. */
  readonly limit?: number;
  /** Reports a reply that reached the cap on tokens as complete. Ax would throw it away, right or wrong. */
  readonly hideCap?: boolean;
}

export interface Endpoint {
  readonly url: string;
  /** The same models and embedder, counted alike, for a method in this process. They can hold an answer to labels. */
  models(): { readonly task: Model; readonly writer: Model; readonly embedder: Embedder };
  /** Sends what follows to `upstream` and counts it afresh. */
  meter(upstream: Upstream, options: MeterOptions): Meter;
  close(): Promise<void>;
}

interface Body {
  readonly model?: string;
  readonly messages?: readonly { role: Message["role"]; content: string | readonly { text?: string }[] }[];
  readonly temperature?: number;
  readonly input?: readonly string[];
  readonly reply?: string;
  readonly expected?: string;
}

interface Run {
  readonly upstream: Upstream;
  readonly options: MeterOptions;
  readonly meter: Meter;
  /** How often each request has been made. */
  readonly seen: Map<string, number>;
}

/** An OpenAI-compatible loopback server with two models, "task" and "writer", embeddings, and the task's grades. */
export async function startEndpoint(): Promise<Endpoint> {
  let current: Run | undefined;
  const running = () => current ?? assert.fail("No run is being counted.");
  async function noted<T>(work: (run: Run) => Promise<T>): Promise<T> {
    const run = running();
    try {
      return await work(run);
    } catch (error) {
      run.meter.fault ??= messageOf(error);
      throw error;
    }
  }

  const server = createServer(async (request, response) => {
    response.setHeader("content-type", "application/json");
    try {
      const body = (await json(request)) as Body;
      response.end(JSON.stringify(await noted((run) => respond(run, request.url ?? "", body))));
    } catch (error) {
      // No client retries this status; the upstream's own retries are over by now.
      response.writeHead(400).end(JSON.stringify({ error: { message: messageOf(error) } }));
    }
  });
  // A client that reuses a connection just as it idles out would see a failed call.
  server.keepAliveTimeout = 0;
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    models() {
      const { model, embedder } = running().upstream;
      const named = (id: "task" | "writer"): Model => ({
        id,
        holdsAnswers: model.holdsAnswers,
        generate: (request) => noted((run) => countedCall(run, id, request)),
      });
      return { task: named("task"), writer: named("writer"), embedder };
    },
    meter(upstream, options) {
      const meter: Meter = { calls: 0, writerCalls: 0, repeats: 0, inputTokens: 0, outputTokens: 0 };
      current = { upstream, options, meter, seen: new Map() };
      return meter;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function respond(run: Run, path: string, body: Body): Promise<unknown> {
  const { model, messages: sent, temperature, input = [], reply = "", expected = "" } = body;
  if (path.endsWith("/grade")) return grade(run.options.task, reply, expected);
  if (path.endsWith("/embeddings")) {
    const vectors = await run.upstream.embedder.embed(input);
    return { object: "list", data: vectors.map((vector, index) => ({ index, embedding: [...vector] })) };
  }
  if (!sent || (model !== "task" && model !== "writer")) throw new Error('Send messages to "task" or "writer".');
  const messages = sent.map(({ role, content }) => ({
    role,
    content: typeof content === "string" ? content : content.map((part) => part.text ?? "").join(""),
  }));
  const { text, usage, finishReason } = await countedCall(run, model, { messages, settings: { temperature } });
  const finish_reason = finishReason === "length" && !run.options.hideCap ? "length" : "stop";
  const { inputTokens, outputTokens } = usage;
  return {
    id: `call-${run.meter.calls}`,
    object: "chat.completion",
    created: 0,
    model,
    choices: [{ index: 0, message: { role: "assistant", content: text }, finish_reason }],
    usage: { prompt_tokens: inputTokens, completion_tokens: outputTokens, total_tokens: inputTokens + outputTokens },
  };
}

async function countedCall({ upstream, options, meter, seen }: Run, model: "task" | "writer", request: ModelRequest) {
  const { seed, limit = Infinity } = options;
  const { messages, outputSchema, settings: { temperature: wanted = 1, labels, labelBias } = {} } = request;
  if (meter.fault) throw new Error(meter.fault);
  if (meter.calls >= limit) throw new Error(`It was stopped at ${limit} calls.`);
  const temperature = model === "task" ? 0 : wanted;
  const key = hashOf([model, messages, outputSchema, labels, labelBias]);
  const earlier = seen.get(key) ?? 0;
  seen.set(key, earlier + 1);
  meter.calls++;
  if (model === "writer") meter.writerCalls++;
  if (temperature === 0 && earlier > 0) meter.repeats++;

  const settings = { temperature, maxTokens: upstream.maxTokens[model], labels, labelBias };
  const { usage, ...response } = await upstream.model.generate(
    temperature === 0
      ? { messages, outputSchema, settings }
      : { messages, settings: { ...settings, seed }, sample: earlier },
  );
  if (!usage) throw new Error(`${upstream.model.id} does not report its tokens.`);
  meter.inputTokens += usage.inputTokens;
  meter.outputTokens += usage.outputTokens;
  return { ...response, usage };
}

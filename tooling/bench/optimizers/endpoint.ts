import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Embedder, hashOf, type Message, type Model, messageOf } from "@x/core";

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
  readonly seed: number;
  /** Calls past this many are refused. */
  readonly limit?: number;
  /** Reports a reply that reached the cap on tokens as complete. Ax would throw it away, right or wrong. */
  readonly hideCap?: boolean;
}

export interface Endpoint {
  readonly url: string;
  /** Sends what follows to `upstream` and counts it afresh. */
  meter(upstream: Upstream, options: MeterOptions): Meter;
  close(): Promise<void>;
}

interface Body {
  readonly model?: string;
  readonly messages?: readonly { role: Message["role"]; content: string | readonly { text?: string }[] }[];
  readonly temperature?: number;
  readonly input?: readonly string[];
}

/** An OpenAI-compatible loopback server with two models, "task" and "writer", and embeddings. */
export async function startEndpoint(): Promise<Endpoint> {
  let handle: (path: string, body: Body) => Promise<unknown> = async () => {
    throw new Error("No run is being counted.");
  };
  const server = createServer(async (request, response) => {
    response.setHeader("content-type", "application/json");
    try {
      response.end(JSON.stringify(await handle(request.url ?? "", (await json(request)) as Body)));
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
    meter(upstream, options) {
      const meter: Meter = { calls: 0, writerCalls: 0, repeats: 0, inputTokens: 0, outputTokens: 0 };
      const chat = countedChat(upstream, meter, options);
      handle = (path, body) =>
        (path.endsWith("/embeddings") ? embed(upstream, body) : chat(body)).catch((error) => {
          meter.fault ??= messageOf(error);
          throw error;
        });
      return meter;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function countedChat(upstream: Upstream, meter: Meter, { seed, limit = Infinity, hideCap }: MeterOptions) {
  const seen = new Map<string, number>();
  return async ({ model, messages: sent, temperature: wanted = 1 }: Body) => {
    if (meter.fault) throw new Error(meter.fault);
    if (!sent || (model !== "task" && model !== "writer")) throw new Error('Send messages to "task" or "writer".');
    if (meter.calls >= limit) throw new Error(`It was stopped at ${limit} calls.`);
    const messages = sent.map(({ role, content }) => ({
      role,
      content: typeof content === "string" ? content : content.map((part) => part.text ?? "").join(""),
    }));
    const temperature = model === "task" ? 0 : wanted;
    const key = hashOf([model, messages]);
    const earlier = seen.get(key) ?? 0;
    seen.set(key, earlier + 1);
    meter.calls++;
    if (model === "writer") meter.writerCalls++;
    if (temperature === 0 && earlier > 0) meter.repeats++;

    const settings = { temperature, maxTokens: upstream.maxTokens[model] };
    const { text, usage, finishReason } = await upstream.model.generate(
      temperature === 0 ? { messages, settings } : { messages, settings: { ...settings, seed }, sample: earlier },
    );
    if (!usage) throw new Error(`${upstream.model.id} does not report its tokens.`);
    const { inputTokens: input, outputTokens: output } = usage;
    meter.inputTokens += input;
    meter.outputTokens += output;
    const finish_reason = finishReason === "length" && !hideCap ? "length" : "stop";
    return {
      id: `call-${meter.calls}`,
      object: "chat.completion",
      created: 0,
      model,
      choices: [{ index: 0, message: { role: "assistant", content: text }, finish_reason }],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    };
  };
}

async function embed({ embedder }: Upstream, { input = [] }: Body) {
  const vectors = await embedder.embed(input);
  return { object: "list", data: vectors.map((vector, index) => ({ index, embedding: [...vector] })) };
}

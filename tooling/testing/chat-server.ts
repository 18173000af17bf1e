import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface ChatRequest {
  readonly model: string;
  /** Each message's content as plain text. `body` has it as it was sent. */
  readonly messages: { role: string; content: string }[];
  readonly body: Record<string, unknown>;
  readonly headers: IncomingHttpHeaders;
  readonly path: string;
}

/** The text of an answer, or a whole HTTP response. A body that is not text is sent as JSON. */
export type ChatReply = string | { status: number; body?: unknown; headers?: Record<string, string> };

export interface ChatServer {
  /** The base URL, which ends in /v1. */
  readonly url: string;
  /** Every request so far, in order of arrival. */
  readonly requests: ChatRequest[];
  close(): Promise<void>;
}

/** A scripted OpenAI-compatible server on a free loopback port. It counts a word as a token. */
export async function startChatServer(
  handler: (request: ChatRequest) => ChatReply | Promise<ChatReply>,
): Promise<ChatServer> {
  const requests: ChatRequest[] = [];
  const server = createServer(async (incoming, response) => {
    try {
      const request = await readRequest(incoming);
      requests.push(request);
      const reply = await handler(request);
      if (typeof reply === "string") answer(response, request, reply);
      else send(response, reply.status, reply.body, reply.headers);
    } catch (error) {
      // A status that no client retries, so that a fault in a script shows at once.
      send(response, 400, { error: { message: `The scripted server failed: ${error}` } });
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function readRequest(incoming: IncomingMessage): Promise<ChatRequest> {
  const chunks: Buffer[] = [];
  await new Promise((resolve, reject) => {
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", resolve).on("error", reject);
  });
  const body = JSON.parse(Buffer.concat(chunks).toString() || "{}");
  const sent: { role: string; content?: string | { text?: string }[] | null }[] = body.messages ?? [];
  const messages = sent.map(({ role, content }) => ({
    role,
    content: Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? ""),
  }));
  return { model: body.model, messages, body, headers: incoming.headers, path: incoming.url ?? "" };
}

function answer(response: ServerResponse, { model, messages, body }: ChatRequest, content: string): void {
  const words = (text: string) => text.match(/\S+/g)?.length ?? 0;
  const input = messages.reduce((sum, message) => sum + words(message.content), 0);
  const usage = { prompt_tokens: input, completion_tokens: words(content), total_tokens: input + words(content) };
  const head = { id: "scripted", created: 0, model };
  if (!body.stream) {
    const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
    send(response, 200, { ...head, object: "chat.completion", choices, usage });
    return;
  }
  const events = [
    ...content.split(/(?<= )/).map((piece) => ({ choices: [{ index: 0, delta: { content: piece } }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: "stop" }], usage },
  ].map((event) => JSON.stringify({ ...head, object: "chat.completion.chunk", ...event }));
  const text = [...events, "[DONE]"].map((event) => `data: ${event}\n\n`).join("");
  send(response, 200, text, { "content-type": "text/event-stream" });
}

function send(response: ServerResponse, status: number, body: unknown = "", headers?: Record<string, string>): void {
  response.statusCode = status;
  for (const [name, value] of Object.entries({ "content-type": "application/json", ...headers })) {
    response.setHeader(name, value);
  }
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import {
  chatCompletion,
  chatEndEvents,
  chatTextEvent,
  isWhetstoneError,
  messageOf,
  readChatRequest,
  WhetstoneError,
} from "@x/core";
import type { TaskInput } from "@x/evaluator";

/** Where a task's own client sends the calls of one row. */
export interface Access {
  readonly baseUrl: string;
  readonly apiKey: string;
}

export interface Endpoint {
  /** Answers calls as `row` would, until `work` has ended. */
  serve<T>(row: TaskInput, work: (access: Access) => T | Promise<T>): Promise<T>;
  /** When a call was last under way, by `performance.now()`. */
  lastServed(): number;
  close(): Promise<void>;
}

/** An OpenAI-compatible server on loopback, which listens from its first row on. Its key ends with it. */
export function createEndpoint(): Endpoint {
  const apiKey = `wst_${randomBytes(24).toString("hex")}`;
  const rows = new Map<string, TaskInput>();
  let [count, busy, servedAt] = [0, 0, 0];
  let listening: Promise<unknown> | undefined;

  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${apiKey}`) return refuse(response, 401, "Send the row's apiKey.");
    const [, id = "", path] = /^\/rows\/(\d+)\/v1(\/[^?]*)/.exec(request.url ?? "") ?? [];
    const row = rows.get(id);
    if (!row) return refuse(response, 404, "This baseUrl is of no row that is under way. Each row has its own.");
    if (request.method !== "POST" || path !== "/chat/completions")
      return refuse(response, 404, "Only POST /chat/completions is answered here.");
    busy++;
    try {
      await complete(row, `chatcmpl-${++count}`, request, response);
    } catch (error) {
      refuse(response, 400, messageOf(error), isWhetstoneError(error) ? error.code : undefined);
    } finally {
      busy--;
      servedAt = performance.now();
    }
  });
  // A client that reuses a connection just as it idles out would see a failed call.
  server.keepAliveTimeout = 0;

  return {
    async serve(row, work) {
      listening ??= once(server.listen(0, "127.0.0.1"), "listening");
      await listening;
      const id = String(++count);
      rows.set(id, row);
      try {
        return await work({
          baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/rows/${id}/v1`,
          apiKey,
        });
      } finally {
        rows.delete(id);
      }
    },
    lastServed: () => (busy > 0 ? performance.now() : servedAt),
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

async function complete(row: TaskInput, id: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = await json(request).catch((cause) => {
    throw new WhetstoneError("INVALID_ARGUMENT", "The body must be JSON.", { cause });
  });
  const chat = readChatRequest(body);
  // A label in the name is for production. Here the run chooses the version.
  const answer =
    chat.prompt === undefined
      ? await (await row.modelNamed(chat.model)).generate(chat.request)
      : await row.run(chat.prompt.replace(/@.*/s, ""), chat.variables, chat.request);
  const head = { id, created: 0, model: chat.model, system_fingerprint: chat.prompt };
  if (!chat.stream) return void response.writeHead(200, jsonType).end(JSON.stringify(chatCompletion(head, answer)));
  const text = chatTextEvent(head, answer.finishReason === "refusal" ? "" : answer.text, true);
  response
    .writeHead(200, { "content-type": "text/event-stream" })
    .end(text + chatEndEvents(head, answer, chat.wantsUsage));
}

const jsonType = { "content-type": "application/json" };

/** No client retries these statuses. The run has retried the model by itself already. */
function refuse(response: ServerResponse, status: number, message: string, code?: string): void {
  response.writeHead(status, jsonType).end(JSON.stringify({ error: { message, code } }));
}

import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import { Readable } from "node:stream";
import type { BaseUrl } from "./base-url.js";

/**
 * As much of `fetch` as the providers use, on Node's keep-alive agents, which cost far less for each call than the
 * global `fetch` does. It follows no redirect, so a key goes only to the server that the user named.
 */
export function httpFetch({ base, query, authorization }: BaseUrl): typeof fetch {
  const send = base.startsWith("https:") ? https : http;
  return async (url, { method, headers: given, body, signal } = {}) => {
    const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
      signal?.throwIfAborted();
      const headers = { ...(given as Record<string, string>), ...(authorization && { authorization }) };
      const request = send(`${url}${query}`, { method, headers }, resolve);
      const abort = () => request.destroy(new DOMException("The call was aborted.", "AbortError"));
      signal?.addEventListener("abort", abort);
      request.on("close", () => signal?.removeEventListener("abort", abort));
      request.on("error", reject);
      request.end(body as string);
    });
    const { statusCode: status = 0, statusMessage: statusText } = incoming;
    const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
    if (status === 200 && incoming.headers["content-type"]?.includes("text/event-stream")) {
      return new Response(Readable.toWeb(incoming) as ReadableStream, { headers });
    }
    // A real `Response` wraps its bytes in web streams, which take longer than all else in a quick call.
    const ok = status >= 200 && status < 300;
    return { ok, status, statusText, headers: new Map(headers), ...bodyOf(await readAll(incoming)) } as never;
  };
}

function readAll(incoming: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", () => resolve(Buffer.concat(chunks)));
    incoming.on("error", reject);
  });
}

/** The two ways in which releases of the providers read a whole body. */
function bodyOf(bytes: Buffer) {
  const unread = [bytes];
  const reader = {
    read: async () => ({ done: unread.length === 0, value: unread.pop() }),
    cancel: async () => {},
    releaseLock() {},
  };
  return { text: async () => bytes.toString(), body: { getReader: () => reader, cancel: reader.cancel } };
}

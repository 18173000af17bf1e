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
  return (url, { method, headers: given, body, signal } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const headers = { ...(given as Record<string, string>), ...(authorization && { authorization }) };
      const request = send(`${url}${query}`, { method, headers }, (incoming) => {
        if (incoming.statusCode === 200 && incoming.headers["content-type"]?.includes("text/event-stream")) {
          resolve(new Response(Readable.toWeb(incoming) as ReadableStream, { headers: headersOf(incoming) }));
          return;
        }
        const chunks: Buffer[] = [];
        incoming.on("data", (chunk) => chunks.push(chunk));
        incoming.on("end", () => resolve(wholeResponse(incoming, Buffer.concat(chunks))));
        incoming.on("error", reject);
      });
      const abort = () => request.destroy(new DOMException("The call was aborted.", "AbortError"));
      signal?.addEventListener("abort", abort);
      request.on("close", () => signal?.removeEventListener("abort", abort));
      request.on("error", reject);
      request.end(body as string);
    });
}

function headersOf({ headers }: IncomingMessage): [string, string][] {
  return Object.entries(headers).map(([name, value]) => [name, String(value)]);
}

function wholeResponse(incoming: IncomingMessage, bytes: Buffer): Response {
  const { statusCode: status = 0, statusMessage: statusText } = incoming;
  return new Response(bytes.length ? bytes : null, { status, statusText, headers: headersOf(incoming) });
}

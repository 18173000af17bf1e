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
    const { statusCode: status, statusMessage: statusText } = incoming;
    const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
    const streamed = status === 200 && incoming.headers["content-type"]?.includes("text/event-stream");
    const content = streamed ? (Readable.toWeb(incoming) as ReadableStream) : await readAll(incoming);
    return new Response(content, { status, statusText, headers });
  };
}

function readAll(incoming: IncomingMessage): Promise<Buffer<ArrayBuffer> | null> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", () => resolve(chunks.length > 0 ? Buffer.concat(chunks) : null));
    incoming.on("error", reject);
  });
}

import { Readable } from "node:stream";
import type { Dispatcher } from "undici";
import type { BaseUrl } from "./base-url.js";

/**
 * As much of `fetch` as the providers use, on undici's `request`, which costs far less for each call. It follows no
 * redirect, so a key goes only to the server that the user named. The headers `own` replace any others of their names.
 */
export function httpFetch(
  { base, query }: BaseUrl,
  own: Readonly<Record<string, string>>,
  dispatcher: () => Promise<Dispatcher>,
): typeof fetch {
  const { origin } = new URL(base);
  return async (url, { method = "GET", headers: given, body, signal } = {}) => {
    const reply = await (await dispatcher()).request({
      origin,
      path: String(url).slice(origin.length) + query,
      method,
      headers: { ...(given as Record<string, string>), ...own },
      body: body as string,
      signal,
    });
    const { statusCode: status, statusText } = reply;
    const headers = Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]);
    if (status === 200 && reply.headers["content-type"]?.includes("text/event-stream")) {
      return new Response(Readable.toWeb(reply.body) as ReadableStream, { headers });
    }
    const ok = status >= 200 && status < 300;
    const bytes = await reply.body.arrayBuffer().catch((cause) => {
      // The status shows that the server had taken the request, and so may charge for it.
      throw Object.assign(new Error("the reply broke off", { cause }), { statusCode: status });
    });
    // A real `Response` wraps its bytes in web streams, which take longer than all else in a quick call.
    return { ok, status, statusText, headers: new Map(headers), ...bodyOf(Buffer.from(bytes)) } as never;
  };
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

import { asText, WhetstoneError } from "@x/core";
import { errorOf } from "./request-error.js";

export interface Connection {
  /** Where the server is, without `/v1`. In a browser it may be relative, and "" is the page's own server. */
  readonly url: string;
  readonly key?: string;
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** For each request, its answer's body included. Default: 10,000. */
  readonly timeoutMs?: number;
}

export interface RequestOptions {
  /** An entry that is undefined is left out, and a list repeats its name. */
  readonly query?: Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;
  /** Sent as JSON. */
  readonly body?: unknown;
  readonly signal?: AbortSignal;
  /** In place of the client's own. */
  readonly timeoutMs?: number;
}

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

interface SendOptions extends RequestOptions {
  /** A body that is JSON already. */
  readonly json?: string;
  readonly etag?: string;
}

/** `data` is absent from an answer that has no body: a 204, or a 304 to an `etag`. */
export type Send = <T>(method: Method, path: string, options?: SendOptions) => Promise<{ data?: T; etag?: string }>;

export function createSend(connection: Connection): Send {
  const { url, key } = checked(connection);
  const base = url.replace(/\/+$/, "");

  return async (method, path, options = {}) => {
    const { query, body, etag, signal } = options;
    const json =
      body === undefined ? options.json : typeof body === "string" ? JSON.stringify(body) : asText(body, "body");
    const timeoutMs = options.timeoutMs ?? connection.timeoutMs ?? 10_000;
    // Anything else could run on into the host's name, and take the key elsewhere.
    if (!/^\/[^/\\\s]/.test(path)) throw invalid("path", 'A path starts with one slash, as "/v1/prompts" does.');
    const headers: Record<string, string> = { accept: "application/json" };
    if (key) headers.authorization = `Bearer ${key}`;
    if (json !== undefined) headers["content-type"] = "application/json";
    if (etag) headers["if-none-match"] = etag;

    const controller = new AbortController();
    const abort = () => controller.abort();
    const timer = setTimeout(abort, Math.min(timeoutMs, 2 ** 31 - 1));
    signal?.addEventListener("abort", abort);
    let response: Response;
    let text: string;
    try {
      signal?.throwIfAborted();
      const init = { method, headers, body: json, redirect: "manual", signal: controller.signal } as const;
      response = await (connection.fetch ?? fetch)(base + path + search(query), init);
      text = await response.text();
    } catch (cause) {
      if (signal?.aborted) throw new WhetstoneError("CANCELLED", "The request was cancelled.");
      const what = controller.signal.aborted ? `did not answer within ${timeoutMs} ms` : "cannot be reached";
      throw new WhetstoneError("SERVER_UNREACHABLE", `The server${base && ` at ${base}`} ${what}.`, { cause });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
    if (response.status === 204 || (response.status === 304 && etag)) return { etag };
    const data = parsed(text);
    if (!response.ok || data === undefined) throw errorOf(response, data);
    return { data, etag: response.headers.get("etag") ?? undefined };
  };
}

/** Checked here because the errors of `fetch` quote a header or an address that it refuses. */
function checked(connection: Connection): Connection {
  const { url, timeoutMs = 1 } = connection;
  const key = connection.key?.trim();
  const isRelative = typeof url === "string" && "location" in globalThis && !url.includes(":");
  if (!isRelative && !/^https?:\/\/[^/@?#\s]+(\/[^?#]*)?$/i.test(url)) {
    throw invalid("url", 'The address must look like "http://HOST:PORT", with no password or query.');
  }
  if (key && !/^[!-~]+$/.test(key)) throw invalid("key", "The key has a character that no key has.");
  if (!(timeoutMs > 0)) throw invalid("timeoutMs", "This must be a number above 0.");
  return { url, key };
}

export function invalid(field: string, problem: string): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", problem, { place: { field } });
}

function search(query: RequestOptions["query"] = {}): string {
  const pairs = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const each of [value ?? []].flat()) pairs.append(name, String(each));
  }
  const text = pairs.toString();
  return text && `?${text}`;
}

function parsed(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

import type { HttpBindings } from "@hono/node-server";
import { type Clock, limits } from "@x/core";
import { parseTable, type Whetstone, type WhetstoneOptions } from "@x/integration";
import type { Context as HonoContext } from "hono";
import { type Failure, failureOf } from "./errors.js";
import { createGate, type Gate } from "./guards/gate.js";

export interface ServerLimits {
  /** Of one body, both as sent and when decompressed. */
  readonly bodyBytes: number;
  /** The time in which a request's headers must arrive. */
  readonly headersMs: number;
  /** The time in which its body must then arrive. */
  readonly bodyMs: number;
  /** For each key, on this server. Twice as many may come at once. */
  readonly requestsPerSecond: number;
}

export interface ServerOptions {
  /** It stays open when the server closes. */
  readonly whetstone: Whetstone;
  /** Default: 4747. With 0, any free one. */
  readonly port?: number;
  /** Default: `127.0.0.1`. One that is not loopback needs a key to exist. */
  readonly host?: string;
  /** Names by which the server is reached, beside `localhost`, `host` and IP addresses. They need a key to exist. */
  readonly allowedHosts?: readonly string[];
  /** The origins of other sites whose pages may call it, such as `https://app.example.com`. */
  readonly allowedOrigins?: readonly string[];
  readonly limits?: Partial<ServerLimits>;
  /** Those that the facade was given, for `/metrics`. */
  readonly metrics?: WhetstoneOptions["metrics"];
  /** Gets the cause of each 5xx, which the caller does not. Default: `console.error`. */
  readonly onError?: (error: unknown) => void;
  readonly clock?: Clock;
  /** Reads an uploaded data file, as on another thread. Default: on this one. */
  readonly parseTable?: typeof parseTable;
}

export type Env = { Bindings: HttpBindings };
export type Context = HonoContext<Env>;

/** What every route may use. */
export interface Services extends Pick<ServerOptions, "whetstone" | "metrics"> {
  readonly limits: ServerLimits;
  readonly gate: Gate;
  readonly parseTable: typeof parseTable;
  /** What to tell the caller of an error. One that is the server's fault is logged. */
  explain(error: unknown): Failure;
}

export function createServices(options: ServerOptions, mayBeOpen: boolean): Services {
  const { whetstone, metrics, clock = Date.now, onError = console.error } = options;
  const chosen: ServerLimits = {
    bodyBytes: options.limits?.bodyBytes ?? limits.requestBytes,
    headersMs: options.limits?.headersMs ?? limits.requestHeadersMs,
    bodyMs: options.limits?.bodyMs ?? limits.requestBodyMs,
    requestsPerSecond: options.limits?.requestsPerSecond ?? limits.requestsPerSecond,
  };
  return {
    whetstone,
    metrics,
    limits: chosen,
    parseTable: options.parseTable ?? parseTable,
    gate: createGate({ keys: whetstone.keys, mayBeOpen, clock, requestsPerSecond: chosen.requestsPerSecond }),
    explain(error) {
      const failure = failureOf(error);
      if (failure.status >= 500) onError(error);
      return failure;
    },
  };
}

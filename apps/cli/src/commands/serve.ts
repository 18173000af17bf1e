import { isWhetstoneError, messageOf } from "@x/core";
import { storeLocation, type WorkerEvent } from "@x/integration";
import { startServer } from "@x/server";
import { alertingMetrics } from "../alerts.js";
import { parseApart, withBackground } from "../background/background.js";
import { reportFailure } from "../failure.js";
import type { AlertFlags, ModelFlags } from "../flags.js";
import { keepMetrics } from "../keep-metrics.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { log } from "../print/log.js";

interface ServeFlags extends ModelFlags, AlertFlags {
  readonly port?: number;
  readonly host?: string;
  readonly allowHost?: readonly string[];
  readonly allowOrigin?: readonly string[];
  readonly worker: boolean;
  readonly maxBody?: number;
  readonly rate?: number;
  readonly headersTimeout?: number;
  readonly bodyTimeout?: number;
}

/** Resolves once the server listens, so that its address is printed. The server then runs until a signal. */
export function run(flags: ServeFlags): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    let listening = false;
    const ended: Promise<number> = serve(flags, (outcome) => {
      listening = true;
      resolve({ ...outcome, ended });
    }).then(
      () => 0,
      (error) => {
        reject(error);
        return listening ? reportFailure(error, false) : 1;
      },
    );
  });
}

async function serve(flags: ServeFlags, announce: (outcome: Outcome) => void): Promise<void> {
  const { port, host, allowHost, allowOrigin, maxBody, rate, headersTimeout, bodyTimeout } = flags;
  const { metrics, settled } = alertingMetrics(flags, log);
  return withWhetstone({ ...flags, metrics }, async (whetstone) => {
    const onEvent = ({ type, message }: WorkerEvent) => log(type === "warning" ? `warning: ${message}` : message);
    // No other thread can reach a store in memory.
    const isShared = (flags.db ?? storeLocation(process.env)) !== ":memory:";
    const background = isShared ? withBackground(whetstone, { flags, metrics, onEvent }) : undefined;
    const stopKeeping = await keepMetrics(whetstone, metrics, `serve:${port ?? ""}`);
    const server = await startServer({
      whetstone: background?.whetstone ?? whetstone,
      parseTable: parseApart,
      metrics,
      port,
      host,
      allowedHosts: allowHost,
      allowedOrigins: allowOrigin,
      limits: {
        bodyBytes: maxBody,
        requestsPerSecond: rate,
        headersMs: headersTimeout && headersTimeout * 1000,
        bodyMs: bodyTimeout && bodyTimeout * 1000,
      },
      onError: (error) => log(`error: ${describe(error)}`),
    });
    background?.startWorker();
    const worker = flags.worker && !background ? whetstone.startWorker({ onEvent }) : undefined;
    const stopping = signalled();
    const { url, keysRequired } = server;
    const access = keysRequired ? "It needs a key." : "It needs no key until one is created.";
    announce({ json: { url, port: Number(new URL(url).port || 80), keysRequired }, text: `Serving ${url}. ${access}` });
    await stopping;
    log("Finishing the requests under way. A second signal ends the server at once.");
    await Promise.all([server.close().finally(background?.stop), worker?.stop()]);
    await stopKeeping();
  }).finally(settled);
}

function signalled(): Promise<void> {
  return new Promise((resolve) => {
    function stop(): void {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    }
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}

function describe(error: unknown): string {
  if (isWhetstoneError(error)) return `${error.message} [${error.code}]`;
  return (error instanceof Error && error.stack) || messageOf(error);
}

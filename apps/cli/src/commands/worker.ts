import { once } from "node:events";
import { createServer } from "node:http";
import { messageOf, WhetstoneError } from "@x/core";
import type { WorkerEvent } from "@x/integration";
import type { Metrics } from "@x/metrics";
import { alertingMetrics } from "../alerts.js";
import type { AlertFlags, ModelFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { log } from "../print/log.js";

interface WorkerFlags extends ModelFlags, AlertFlags {
  readonly once?: boolean;
  readonly metricsPort?: number;
  readonly metricsHost?: string;
  readonly runs?: number;
  readonly checkSeconds?: number;
  readonly scanSeconds?: number;
}

const signals = ["SIGINT", "SIGTERM"] as const;

export async function run(flags: WorkerFlags): Promise<Outcome> {
  const { once: manual, runs, checkSeconds, scanSeconds } = flags;
  const { metrics, settled } = alertingMetrics(flags, log);
  let interrupt = () => {};
  const interrupted = new Promise<void>((resolve) => {
    // With the listeners gone, a second signal ends the process at once.
    interrupt = () => {
      for (const signal of signals) process.off(signal, interrupt);
      resolve();
    };
  });
  for (const signal of signals) process.on(signal, interrupt);

  return withWhetstone({ ...flags, metrics }, async (whetstone, status) => {
    function onEvent({ type, message }: WorkerEvent): void {
      if (type === "warning") status.warn(message);
      else log(message);
    }
    const scraped = flags.metricsPort === undefined ? undefined : await serveMetrics(metrics, flags);
    const worker = whetstone.startWorker({ manual, runs, checkSeconds, scanSeconds, onEvent });
    if (!manual) process.stderr.write("The worker is running. Ctrl-C stops it.\n");
    const finished = await Promise.race([
      interrupted.then(() => false),
      ...(manual ? [worker.tick().then(() => true)] : []),
    ]);
    await worker.stop();
    scraped?.close().closeAllConnections();
    const text = finished ? "All that was due is done." : "The worker has stopped. Its runs are back in the queue.";
    return { json: { finished }, text };
  })
    .finally(interrupt)
    .finally(settled);
}

async function serveMetrics({ registry }: Metrics, { metricsPort, metricsHost = "127.0.0.1" }: WorkerFlags) {
  const server = createServer(async (_, response) => {
    response.writeHead(200, { "content-type": registry.contentType }).end(await registry.metrics());
  });
  await once(server.listen(metricsPort, metricsHost), "listening").catch((cause) => {
    throw new WhetstoneError("INVALID_ARGUMENT", `The metrics cannot be served: ${messageOf(cause)}.`, { cause });
  });
  return server;
}

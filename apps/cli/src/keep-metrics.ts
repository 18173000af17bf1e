import { hostname } from "node:os";
import { messageOf } from "@x/core";
import type { Whetstone } from "@x/integration";
import type { Metrics } from "@x/metrics";
import { log } from "./print/log.js";

/** Takes up the counts that this server had, and stores them each minute and when the returned function is called. */
export async function keepMetrics({ forServer, flush }: Whetstone, metrics: Metrics, name: string) {
  // Servers that share a store each have their own counts, which Prometheus adds up.
  const key = `metrics ${hostname()} ${name}`;
  const warn = (error: unknown) => log(`warning: The metrics are not kept over a restart: ${messageOf(error)}`);
  const begun = metrics.snapshot().series.version_rollbacks_total ?? [];
  await forServer
    .recall(key)
    .then((kept) => kept && metrics.restore(kept))
    .catch(warn);
  for (const {
    labels: [prompt = ""],
  } of begun)
    metrics.recordPrompt({ prompt });
  const keep = () => forServer.keep(key, metrics.snapshot()).catch(warn);
  const timer = setInterval(keep, 60_000).unref();
  return async () => {
    clearInterval(timer);
    // Executions are counted as they are stored. A store that fails now is reported when it closes.
    await flush().then(keep, () => {});
  };
}

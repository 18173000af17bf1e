// The side of `whetstone serve` that does what takes long, so that the main thread is free to serve prompts.
import { parentPort, workerData } from "node:worker_threads";
import { isWhetstoneError, messageOf } from "@x/core";
import { parseTable, type Whetstone, type WorkerEvent } from "@x/integration";
import type { Metrics } from "@x/metrics";
import type { ModelFlags } from "../flags.js";
import { withWhetstone } from "../open.js";

/** What the main thread may ask for. */
export interface Work {
  parseTable: typeof parseTable;
  startRun: Whetstone["runs"]["start"];
  startImprovement: Whetstone["improvements"]["start"];
  dataset: Whetstone["reviews"]["dataset"];
  startWorker(): Promise<void>;
}

export type Asked = { readonly id: number; readonly name: keyof Work; readonly given: unknown[] } | "stop";

export type Told =
  | { readonly id: number; readonly result?: unknown; readonly error?: Record<string, unknown> }
  | { readonly event: WorkerEvent }
  | { readonly metric: string; readonly given: unknown };

const tell = (message: Told) => parentPort?.postMessage(message);

/** Counts go to the main thread, which has the one set of metrics and alerts. */
const metrics = new Proxy({} as Metrics, {
  get: (_, metric) => (given: unknown) => tell({ metric: String(metric), given }),
});

function answer(work: Partial<Work>): Promise<void> {
  return new Promise((resolve) => {
    parentPort?.on("message", async (asked: Asked) => {
      if (asked === "stop") return resolve();
      try {
        tell({ id: asked.id, result: await Reflect.apply(work[asked.name] as () => unknown, undefined, asked.given) });
      } catch (thrown) {
        const { code, problem = messageOf(thrown), place, hint } = isWhetstoneError(thrown) ? thrown : Object();
        tell({ id: asked.id, error: { code, problem, place, hint } });
      }
    });
  });
}

export async function run(): Promise<void> {
  const { flags }: { flags?: ModelFlags } = workerData;
  if (!flags) await answer({ parseTable: (bytes, ...rest) => parseTable(Buffer.from(bytes), ...rest) });
  else {
    await withWhetstone({ ...flags, metrics }, (whetstone) =>
      answer({
        startRun: whetstone.runs.start,
        startImprovement: whetstone.improvements.start,
        // Reading the configuration brings in what the main thread has changed.
        dataset: (...given) => whetstone.config().then(() => whetstone.reviews.dataset(...given)),
        startWorker: async () => void whetstone.startWorker({ onEvent: (event) => tell({ event }) }),
      }),
    );
  }
  process.exit();
}

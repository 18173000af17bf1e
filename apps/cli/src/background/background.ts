import type { Whetstone, WorkerEvent } from "@x/integration";
import type { Metrics } from "@x/metrics";
import type { ModelFlags } from "../flags.js";
import { startThread } from "./start.js";
import type { Work } from "./thread.js";

interface BackgroundOptions {
  readonly flags: ModelFlags & { readonly worker: boolean };
  readonly metrics: Metrics;
  onEvent(event: WorkerEvent): void;
}

const restartMs = 5000;

/** The facade for a server, with its runs, scans and checks of rollouts on another thread. */
export function withBackground(whetstone: Whetstone, { flags, metrics, onEvent }: BackgroundOptions) {
  let thread: ReturnType<typeof startThread> | undefined;
  let restart: ReturnType<typeof setTimeout> | undefined;

  function running() {
    thread ??= startThread(flags, {
      onTold(told) {
        if ("metric" in told) return void Reflect.apply(Object(metrics)[told.metric], undefined, [told.given]);
        whetstone.forServer.changed();
        onEvent(told.event);
      },
      onCrash(error) {
        onEvent({ type: "warning", message: `The worker has failed, and starts again: ${error}` });
        thread = undefined;
        restart = setTimeout(startWorker, restartMs);
      },
    });
    return thread;
  }
  function startWorker(): void {
    // A failure to start is a crash, which has been told.
    if (flags.worker)
      running()
        .ask("startWorker")()
        .catch(() => {});
  }
  /** The other thread reads feedback from the store, so what is queued here goes there first. */
  async function flushed() {
    await whetstone.flush();
    return running();
  }

  const runs: Whetstone["runs"] = {
    ...whetstone.runs,
    start: async (request) => (await flushed()).ask("startRun")(request),
  };
  const improvements: Whetstone["improvements"] = {
    ...whetstone.improvements,
    start: async (...given) => (await flushed()).ask("startImprovement")(...given),
  };
  const reviews: Whetstone["reviews"] = {
    ...whetstone.reviews,
    dataset: async (...given) => (await flushed()).ask("dataset")(...given),
  };
  return {
    whetstone: { ...whetstone, runs, improvements, reviews },
    startWorker,
    async stop(): Promise<void> {
      await thread?.stop();
      clearTimeout(restart);
    },
  };
}

let parsing: Promise<unknown> = Promise.resolve();

/** One upload at a time, each on a new thread, which is all that a file can exhaust. */
export const parseApart: Work["parseTable"] = (...given) => {
  const table = parsing.then(() => {
    const thread = startThread();
    return thread
      .ask("parseTable")(...given)
      .finally(thread.stop);
  });
  parsing = table.catch(() => {});
  return table;
};

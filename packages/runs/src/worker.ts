import type { JobHandler, Jobs, Model, RunSummary } from "@x/core";
import { messageOf } from "@x/core";
import type { RunsContext } from "./context.js";
import { runJob, runJobType } from "./enqueue.js";
import { openRuns } from "./lapse.js";
import type { RunRecord } from "./record.js";
import { summaryOf } from "./record.js";
import type { Slice } from "./spread.js";
import { sliceJobType, takeSlice } from "./spread.js";
import { takeRun } from "./take-run.js";

export interface RunWorkerOptions {
  /** This worker's model. It takes only the runs that were queued for it. */
  model(): Promise<Model>;
  /** Runs under way at once. Default: 1. */
  readonly concurrency?: number;
  /** Hands the runs under way in `takeAll` back to the queue. */
  readonly signal?: AbortSignal;
  /** Hears sentences for a log. */
  readonly onEvent?: (event: { readonly type: "run" | "warning"; readonly message: string }) => void;
  /** Hears of each run that this worker has ended or handed back. */
  readonly onLeave?: (run: RunSummary) => Promise<void>;
}

export interface RunWorker {
  /** Performs every run that waits, one after another. */
  takeAll(): Promise<void>;
  /** Listens for jobs, and offers the waiting runs as jobs again. Call it every second or so. */
  sweep(): Promise<void>;
  /** Stops listening, and hands the runs of its jobs back to the queue. */
  stop(): Promise<void>;
}

/** A sweep offers the oldest runs again, in case their jobs were lost or found the prompt locked. */
const mostOffered = 50;

const titleOf = ({ id, kind, name }: RunSummary) => `Run ${id} (${kind} ${name})`;

export function createRunWorker(context: RunsContext, options: RunWorkerOptions): RunWorker {
  const { concurrency = 1, signal: stopping = new AbortController().signal, onEvent, onLeave } = options;
  const { jobs } = context.store;
  const listeners = new Map<string, { stop(): Promise<void> }>();
  const warn = (message: string) => onEvent?.({ type: "warning", message });
  let foreign = new Set<string>();

  /** The queued runs that this worker may take, those of dead workers among them. */
  async function waiting(): Promise<RunRecord[]> {
    const queued = (await openRuns(context)).filter(({ state }) => state === "queued");
    if (queued.length === 0) return [];
    const { id: own } = await options.model();
    const others = queued.filter(({ model }) => model !== own);
    for (const run of others.filter(({ id }) => !foreign.has(id))) {
      warn(`${titleOf(run)} waits for a worker with ${run.model}; this one has ${own}.`);
    }
    foreign = new Set(others.map(({ id }) => id));
    return queued.filter(({ model }) => model === own);
  }

  async function take(id: string, signal: AbortSignal, spreads: boolean): Promise<void> {
    const onStart = (run: RunRecord) => onEvent?.({ type: "run", message: `${titleOf(run)} has started.` });
    const run = await takeRun(context, id, { signal, spreads, onStart });
    if (!run) return;
    const state = run.state === "running" ? "has passed to another worker" : `is ${run.state}`;
    const more = run.result?.sentence ?? run.error?.message ?? "";
    onEvent?.({ type: "run", message: `${titleOf(run)} ${run.state === "failed" ? "failed" : state}. ${more}`.trim() });
    await onLeave?.(summaryOf(run));
  }

  async function takeAll(): Promise<void> {
    for (const { id } of await waiting()) if (!stopping.aborted) await take(id, stopping, false);
  }

  async function sweep(queue: Jobs): Promise<void> {
    async function listen(type: string, most: number, handler: JobHandler): Promise<void> {
      if (listeners.has(type)) return;
      const onError = (error: unknown) => warn(messageOf(error));
      listeners.set(type, await queue.work({ [type]: handler }, { concurrency: most, onError }));
    }
    const [runs, model] = [await waiting(), await options.model()];
    // Slices have a place of their own, so a run that waits for them never keeps its worker from taking them.
    if (queue.shared)
      await listen(sliceJobType(model), 1, (slice, job) => takeSlice(context, slice as Slice, job.signal));
    await listen(runJobType(model.id), concurrency, (run, job) =>
      take((run as { id: string }).id, job.signal, queue.shared),
    );
    await queue.add(runs.slice(0, mostOffered).map(runJob));
  }

  return {
    takeAll,
    sweep: () => (jobs ? sweep(jobs) : takeAll()),
    stop: async () => void (await Promise.all([...listeners.values()].map((listener) => listener.stop()))),
  };
}

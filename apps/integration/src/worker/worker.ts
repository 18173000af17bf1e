import { setTimeout as sleep } from "node:timers/promises";
import { isWhetstoneError, type JobHandler, messageOf } from "@x/core";
import * as z from "zod";
import type { Context } from "../context.js";
import { parsed } from "../parsed.js";
import { runJob, runJobType } from "../runs/enqueue.js";
import { dutiesOf, type WorkerEvent } from "./duties.js";
import { type Slice, sliceJobType, takeSlice } from "./spread.js";

export interface WorkerOptions {
  /** Runs under way at once. Default: 2. */
  readonly runs?: number;
  /** Between two checks of the running rollouts. Default: 30. */
  readonly checkSeconds?: number;
  /** Between two looks for prompts to improve, where `improvement.enabled` is set. Default: 300. */
  readonly scanSeconds?: number;
  /** Does nothing until `tick` is called, as for a scheduled job. */
  readonly manual?: boolean;
  /** Absent, warnings go to `process.emitWarning`. */
  readonly onEvent?: (event: WorkerEvent) => void;
}

export interface Worker {
  /** Checks the rollouts, looks for prompts to improve, and performs every run that waits. */
  tick(): Promise<void>;
  /** Hands the runs under way back to the queue. Closing the facade does this too. */
  stop(): Promise<void>;
}

const seconds = z.number().min(0.01).max(86_400);
const schema = z.strictObject({
  runs: z.int().min(1).max(100).default(2),
  checkSeconds: seconds.default(30),
  scanSeconds: seconds.default(300),
  manual: z.boolean().default(false),
});

const sweepSeconds = 1;
/** A sweep offers the oldest runs again, in case their jobs were lost or found the prompt locked. */
const mostOffered = 50;

/** Longer than an application waits between two attempts to store its records. */
const recoveryMs = 15_000;

function emitWarnings({ type, message }: WorkerEvent): void {
  if (type === "warning") process.emitWarning(message, "WhetstoneWarning");
}

export function startWorker(context: Context, { onEvent = emitWarnings, ...options }: WorkerOptions = {}): Worker {
  const { runs, checkSeconds, scanSeconds, manual } = parsed(schema, options);
  const { jobs } = context.store;
  const duties = dutiesOf(context, (event) => {
    try {
      onEvent(event);
    } catch (error) {
      emitWarnings({ type: "warning", message: `A worker's listener threw: ${messageOf(error)}` });
    }
  });
  const stopping = new AbortController();
  const { signal } = stopping;
  const busy = new Set<Promise<unknown>>();
  const listeners = new Map<string, { stop(): Promise<void> }>();

  function tracked(work: Promise<void>): Promise<void> {
    busy.add(work);
    return work.finally(() => busy.delete(work));
  }

  /** A duty that fails is tried again at its next turn. A fault that lasts is reported once. */
  async function every(interval: number, duty: () => Promise<void>): Promise<void> {
    for (let fault: string | undefined; !signal.aborted; ) {
      try {
        await duty();
        fault = undefined;
      } catch (error) {
        if (messageOf(error) !== fault) duties.warn(error);
        fault = messageOf(error);
      }
      await sleep(interval * 1000, undefined, { signal }).catch(() => {});
    }
  }

  let storeFailed = false;
  /** After an outage, a check must not pass the time of records that applications are still holding. */
  async function checkWhenSettled(): Promise<void> {
    if (storeFailed) {
      await context.settings.read();
      if (context.settings.fault?.of === "store") return;
      if (!(await sleep(recoveryMs, true, { signal }).catch(() => false))) return;
      storeFailed = false;
    }
    await duties.checkRollouts().catch((error) => {
      storeFailed = isWhetstoneError(error, "STORE_FAILED");
      throw error;
    });
  }

  async function listen(type: string, concurrency: number, handler: JobHandler): Promise<void> {
    if (listeners.has(type)) return;
    listeners.set(type, await jobs.work({ [type]: handler }, { concurrency, onError: duties.warn }));
  }

  async function sweep(): Promise<void> {
    const waiting = await duties.waiting();
    const model = await context.model();
    // Slices have a place of their own, so a run that waits for them never keeps its worker from taking them.
    if (jobs.shared)
      await listen(sliceJobType(model), 1, (slice, job) => takeSlice(context, slice as Slice, job.signal));
    await listen(runJobType(model.id), runs, (run, job) =>
      duties.take((run as { id: string }).id, job.signal, jobs.shared),
    );
    await jobs.add(waiting.slice(0, mostOffered).map(runJob));
  }

  async function takeAll(): Promise<void> {
    for (const { id } of await duties.waiting()) if (!signal.aborted) await duties.take(id, signal, false);
  }

  async function tick(): Promise<void> {
    const faults: unknown[] = [];
    for (const duty of [duties.checkRollouts, duties.conclude, duties.scan, takeAll]) {
      if (!signal.aborted) await duty().catch((error) => faults.push(error));
    }
    if (faults.length > 0) throw faults[0];
  }

  let stopped: Promise<void> | undefined;
  async function halt(): Promise<void> {
    stopping.abort();
    await Promise.allSettled(busy);
    await Promise.all([...listeners.values()].map((listener) => listener.stop()));
  }
  const stop = () => (stopped ??= halt());

  if (!manual) {
    tracked(every(sweepSeconds, sweep));
    tracked(every(checkSeconds, checkWhenSettled));
    tracked(every(checkSeconds, duties.conclude));
    tracked(every(scanSeconds, duties.scan));
  }
  context.closing.push(stop);
  return { tick: () => tracked(tick()), stop };
}

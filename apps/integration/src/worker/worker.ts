import { setTimeout as sleep } from "node:timers/promises";
import { isWhetstoneError, messageOf, parsed } from "@x/core";
import * as z from "zod";
import type { WorkerContext } from "./context.js";
import { dutiesOf, type WorkerEvent } from "./duties.js";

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

/** Longer than an application waits between two attempts to store its records. */
const recoveryMs = 15_000;

function emitWarnings({ type, message }: WorkerEvent): void {
  if (type === "warning") process.emitWarning(message, "WhetstoneWarning");
}

export function startWorker(
  context: WorkerContext,
  { onEvent = emitWarnings, ...options }: WorkerOptions = {},
): Worker {
  const { runs, checkSeconds, scanSeconds, manual } = parsed(schema, options);
  function tell(event: WorkerEvent): void {
    try {
      onEvent(event);
    } catch (error) {
      emitWarnings({ type: "warning", message: `A worker's listener threw: ${messageOf(error)}` });
    }
  }
  const duties = dutiesOf(context, tell);
  const stopping = new AbortController();
  const { signal } = stopping;
  const queue = context.runs.worker({
    model: () => context.models.model(),
    concurrency: runs,
    signal,
    onEvent: tell,
    onLeave: async ({ origin }) => (origin === "self-improvement" ? duties.conclude() : undefined),
  });
  const busy = new Set<Promise<unknown>>();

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

  async function tick(): Promise<void> {
    const faults: unknown[] = [];
    for (const duty of [duties.checkRollouts, duties.conclude, duties.scan, queue.takeAll]) {
      if (!signal.aborted) await duty().catch((error) => faults.push(error));
    }
    if (faults.length > 0) throw faults[0];
  }

  let stopped: Promise<void> | undefined;
  async function halt(): Promise<void> {
    stopping.abort();
    await Promise.allSettled(busy);
    await queue.stop();
  }
  const stop = () => (stopped ??= halt());

  if (!manual) {
    tracked(every(sweepSeconds, queue.sweep));
    tracked(every(checkSeconds, checkWhenSettled));
    tracked(every(checkSeconds, duties.conclude));
    tracked(every(scanSeconds, duties.scan));
  }
  context.onClose(stop);
  return { tick: () => tracked(tick()), stop };
}

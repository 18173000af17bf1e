import { setImmediate as nextTurn } from "node:timers/promises";
import { limits, messageOf, saveAtExit, WhetstoneError, within } from "@x/core";
import { atExit, notAtExit } from "./at-exit.js";
import type { ServingContext } from "./context.js";
import { createGaps } from "./gaps.js";
import { saveQueue } from "./save-queue.js";
import { type Queued, withoutTexts, writeBatch } from "./write-batch.js";

export interface RecorderReport {
  /** False while writes fail, and for a minute after a drop. */
  readonly ok: boolean;
  readonly queued: number;
  readonly queuedBytes: number;
  readonly written: number;
  /** Executions that were lost: the queue was `full`, the record was `refused`, or the facade was `closed`. */
  readonly dropped: Readonly<Record<"full" | "refused" | "closed", number>>;
}

export interface Recorder {
  /** Where it returns a promise, the caller waits for it to let the writer catch up. It never rejects. */
  add(record: Queued): Promise<unknown> | undefined;
  /** Stores what is queued now; with an id, only if that execution is among it. */
  flush(executionId?: string): Promise<void>;
  close(): Promise<void>;
  report(): RecorderReport;
}

/** Small enough that sealing and writing a batch holds the event loop for only some milliseconds. */
const batch = { records: 200, bytes: 4 * 2 ** 20 };
const longestPauseMs = 250;
const longestRetryMs = 10_000;
const quietMs = 60_000;

const warn = (message: string) => process.emitWarning(message, "WhetstoneWarning");

export function createRecorder(context: ServingContext): Recorder {
  const { records, settings, clock } = context;
  const gaps = createGaps(context);
  /** A record leaves it only once it is stored or refused. */
  const queue: Queued[] = [];
  const dropped = { full: 0, refused: 0, closed: 0 };
  let [bytes, added, settled, written, failures, droppedAt] = [0, 0, 0, 0, 0, -Infinity];
  let [closed, leaving] = [false, false];
  /** The write under way has outlasted a caller's pause. */
  let stalled = false;
  let writing: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;

  function drop({ execution }: Queued, reason: keyof typeof dropped, why: string): void {
    if (clock() - droppedAt >= quietMs) warn(`Executions are being dropped. ${why}`);
    dropped[reason]++;
    droppedAt = clock();
    if (execution.rollout) gaps.add(execution.rollout);
  }

  async function writeNext(): Promise<void> {
    // Gaps go first, so that a rollout is not judged on what is left of its records.
    if (gaps.pending) await gaps.report();
    let [count, size] = [0, 0];
    while (count < Math.min(queue.length, batch.records) && size < batch.bytes) size += queue[count++]?.bytes ?? 0;
    if (count === 0) return;
    const refused = await writeBatch(records, queue.slice(0, count));
    queue.splice(0, count);
    [bytes, settled, written] = [bytes - size, settled + count, written + count - refused.length];
    for (const [record, error] of refused) drop(record, "refused", error.message);
    if (gaps.pending) await gaps.report();
  }

  function write(): Promise<void> {
    writing ??= writeNext()
      .then(
        () => {
          failures = 0;
        },
        (error) => {
          if (failures++ === 0) warn(`Executions cannot be stored, and are kept in memory. ${messageOf(error)}`);
          throw error;
        },
      )
      .finally(() => {
        [writing, stalled] = [undefined, false];
        clearTimeout(timer);
        timer = undefined;
        schedule();
      });
    return writing;
  }

  const writeInBackground = () => write().catch(() => {}); // It has warned, and set the next attempt.

  function onExit(): void {
    leaving = true;
    flush().catch(() => warn(`${queue.length} executions were not stored before the exit.`));
  }

  const save: Parameters<typeof saveAtExit>[0] = (options) => saveQueue(context, queue, options);

  function schedule(): void {
    saveAtExit(save, queue.length > 0 && !leaving);
    if (closed || (queue.length === 0 && !gaps.pending)) return void notAtExit(onExit);
    if (timer || writing) return;
    const waitMs = queue.length >= batch.records ? 0 : settings.current.recording.flushSeconds * 1000;
    timer = setTimeout(writeInBackground, failures > 0 ? Math.min(longestRetryMs, 50 * 2 ** failures) : waitMs).unref();
    // Only once while the store is down, or each failed attempt would keep the process alive for the next.
    if (!leaving) atExit(onExit);
  }

  async function flush(): Promise<void> {
    const last = added;
    while (settled < last) await write();
    if (gaps.pending) await write();
  }

  /** Callers that loop on an instant model never let a timer or a socket have its turn, and can outrun any store. */
  async function catchUp(): Promise<void> {
    if (!stalled && !(await within(longestPauseMs, writeInBackground()))) stalled = writing !== undefined;
  }

  return {
    add(given) {
      const { maxRecords, maxBytes } = settings.current.recording;
      const record = (given.bytes > 2 * limits.recordBytes && withoutTexts(given)) || given;
      leaving = false;
      if (closed) return void drop(record, "closed", "They ended after close().");
      if (queue.length >= maxRecords || bytes + record.bytes > maxBytes) drop(record, "full", "The queue is full.");
      else {
        queue.push(record);
        bytes += record.bytes;
        added++;
      }
      schedule();
      const crowded = queue.length * 2 >= maxRecords || bytes * 2 >= maxBytes;
      if (crowded && failures === 0 && !stalled) return catchUp();
      if ((added + dropped.full) % batch.records !== 0) return undefined;
      if (failures === 0) setImmediate(writeInBackground);
      return nextTurn();
    },
    flush: async (id) => (id === undefined || queue.some(({ execution }) => execution.id === id) ? flush() : undefined),
    async close() {
      closed = true;
      try {
        await flush();
      } catch (cause) {
        const lost = queue.splice(0);
        [bytes, settled] = [0, added];
        for (const record of lost) drop(record, "closed", "The store failed at close().");
        await writeInBackground(); // The gaps may yet get through.
        const problem = `${lost.length} queued executions could not be stored at close: ${messageOf(cause)}`;
        throw new WhetstoneError("STORE_FAILED", problem, { cause });
      } finally {
        clearTimeout(timer);
        notAtExit(onExit);
        saveAtExit(save, false);
      }
    },
    report: () => ({
      ok: failures === 0 && !stalled && clock() - droppedAt >= quietMs,
      queued: queue.length,
      queuedBytes: bytes,
      written,
      dropped: { ...dropped },
    }),
  };
}

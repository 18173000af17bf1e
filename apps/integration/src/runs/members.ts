import { setTimeout as sleep } from "node:timers/promises";
import type { RunRequest, RunRows, RunRowsQuery, RunSummary, StoredRun } from "@x/core";
import type { Page } from "@x/feedback";
import type { Context } from "../context.js";
import { type ListOptions, listPage } from "../paging.js";
import { draftRun, enqueue } from "./enqueue.js";
import { removeInput } from "./input.js";
import type { Details } from "./journal.js";
import { withoutLapse } from "./lapse.js";
import { changeRun, ending, hasEnded, kinds, type RunRecord, readRun, summaryOf } from "./record.js";
import { readRows } from "./rows.js";

export interface WaitOptions {
  readonly signal?: AbortSignal;
  /** Sees the run each time that it is read. */
  readonly onUpdate?: (run: RunSummary) => void;
}

export interface Runs {
  /** Checks a request and its rows, and queues it for a worker that has this facade's model. */
  start(request: RunRequest): Promise<StoredRun>;
  get(id: string): Promise<StoredRun>;
  /** A run has its rows once it is done. */
  rows(id: string, query?: RunRowsQuery): Promise<RunRows>;
  list(options?: ListOptions): Promise<Page<RunSummary>>;
  /** Stops a run in whichever process has it, within about a second. One that has ended stays as it is. */
  cancel(id: string): Promise<StoredRun>;
  /** Resolves once the run has ended, in whatever way. */
  wait(id: string, options?: WaitOptions): Promise<StoredRun>;
}

export function runsOf(context: Context): Runs {
  const read = async (id: string) => withoutLapse(context, await readRun(context, id));

  async function get(id: string): Promise<StoredRun> {
    const run = await read(id);
    const details = (await context.store.documents.get<Details>(kinds.details, id))?.body;
    const warnings = [...(run.order?.warnings ?? []), ...(details?.warnings ?? [])];
    return { ...summaryOf(run), ...details, warnings, ...(run.hasDetails && !details && { erased: true }) };
  }

  return {
    get,
    async start(request) {
      const draft = await draftRun(context, request, "queue");
      await enqueue(context, draft);
      return { ...summaryOf(draft.record), warnings: draft.record.order?.warnings ?? [] };
    },
    rows: (id, query) => readRows(context, id, query),
    async list(options) {
      const page = await listPage<RunRecord>(context, kinds.run, options);
      const runs = await Promise.all(page.items.map((run) => withoutLapse(context, run)));
      return { ...page, items: runs.map(summaryOf) };
    },
    async cancel(id) {
      await read(id);
      const run = await changeRun(context, id, ({ state }) => {
        if (state === "queued") return ending(context, "cancelled");
        return state === "running" ? { cancelling: true } : undefined;
      });
      if (run?.state === "cancelled") await removeInput(context, id);
      return get(id);
    },
    async wait(id, { signal, onUpdate } = {}) {
      for (let pause = 10; ; pause = Math.min(1.5 * pause, 500)) {
        const run = await read(id);
        onUpdate?.(summaryOf(run));
        if (hasEnded(run)) return get(id);
        await sleep(pause, undefined, { signal });
      }
    },
  };
}

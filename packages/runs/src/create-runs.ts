import { setTimeout as sleep } from "node:timers/promises";
import type { DocumentChange, Page, RunKind, RunRequest, RunRows, RunRowsQuery, RunSummary, StoredRun } from "@x/core";
import { idsFrom, type ListOptions, listPage, WhetstoneError, withDefaults } from "@x/core";
import type { RunChanges } from "./changes.js";
import { changesBetween } from "./changes.js";
import { runsConfig } from "./config.js";
import type { PinRequest, RunsContext } from "./context.js";
import type { DirectOptions } from "./direct.js";
import { runDirectly } from "./direct.js";
import type { Draft } from "./enqueue.js";
import { draftRun, enqueue } from "./enqueue.js";
import { findProof } from "./find-proof.js";
import type { Hooked } from "./hooks.js";
import { removeInput, removeStrayInput } from "./input.js";
import type { Details } from "./journal.js";
import { openRuns, withoutLapse } from "./lapse.js";
import type { Outcome } from "./outcome.js";
import { forgetRuns } from "./prune.js";
import { changeRun, ending, findRun, hasEnded, kinds, type RunRecord, readRun, summaryOf } from "./record.js";
import { readRows } from "./rows.js";
import type { StoredAnswers } from "./stored-answers.js";
import { storedAnswers } from "./stored-answers.js";
import type { RunWorker, RunWorkerOptions } from "./worker.js";
import { createRunWorker } from "./worker.js";

export interface WaitOptions {
  readonly signal?: AbortSignal;
  /** Sees the run each time that it is read. */
  readonly onUpdate?: (run: RunSummary) => void;
}

export interface Runs {
  /** Checks a request and its rows, and queues it for a worker that has its model. */
  start(request: RunRequest): Promise<StoredRun>;
  get(id: string): Promise<StoredRun>;
  /** A run has its rows once it is done. */
  rows(id: string, query?: RunRowsQuery): Promise<RunRows>;
  list(options?: ListOptions): Promise<Page<RunSummary>>;
  /** What differs between two runs that are done, and which rows moved. */
  compare(before: string, after: string): Promise<RunChanges>;
  /** Stops a run in whichever process has it, within about a second. One that has ended stays as it is. */
  cancel(id: string): Promise<StoredRun>;
  /** Resolves once the run has ended, in whatever way. */
  wait(id: string, options?: WaitOptions): Promise<StoredRun>;
}

/** What the host needs beside the calls that its users make. */
export interface RunKeeper extends Runs {
  /** Performs a run in this process, and stores it from the moment that `perform` calls `hooks.begin`. */
  direct<Options extends DirectOptions, Result extends Outcome>(
    kind: RunKind,
    options: Options,
    perform: (options: Hooked<Options>) => Promise<Result>,
  ): Promise<Result>;
  /** The first half of `start`: it checks a request, and stores nothing. */
  draft(request: RunRequest, origin: RunSummary["origin"], pin?: PinRequest): Promise<Draft>;
  /** The second half. It also makes the changes of `conditions`, and does nothing if one of those fails. */
  enqueue(draft: Draft, conditions?: readonly DocumentChange[]): Promise<boolean>;
  worker(options: RunWorkerOptions): RunWorker;
  find(id: string): Promise<RunSummary | undefined>;
  /** All that a run which is done was asked and answered. It throws where any of that is gone. */
  answers(id: string): Promise<StoredAnswers>;
  /** The runs of a prompt that are queued or running, the oldest first. */
  open(name?: string): Promise<RunSummary[]>;
  /** The newest run that found this candidate better than this baseline, which are ids of versions. */
  findProof(name: string, baseline: string, candidate: string): Promise<RunSummary | undefined>;
  /** Deletes rows that a process stored for a run which it never queued. */
  removeStrayInput(): Promise<void>;
  /** Deletes all runs of a prompt. */
  forget(name: string): Promise<void>;
}

const pinAsGiven: PinRequest = async (request, data) => {
  if (typeof data !== "string") return { request, data, warnings: [] };
  throw new WhetstoneError("INVALID_ARGUMENT", "There is no feedback here to make rows of.", {
    place: { field: "data" },
  });
};

export function createRuns(given: Pick<RunsContext, "store" | "perform"> & Partial<RunsContext>): RunKeeper {
  const context: RunsContext = withDefaults(
    {
      pin: pinAsGiven,
      config: async () => runsConfig.parse({}),
      now: Date.now,
      newId: idsFrom(),
      storedFeedback: async () => [],
    },
    given,
    ["store", "perform"],
  );
  const read = async (id: string) => withoutLapse(context, await readRun(context, id));

  async function get(id: string): Promise<StoredRun> {
    const run = await read(id);
    const details = (await context.store.documents.get<Details>(kinds.details, id))?.body;
    const warnings = [...(run.order?.warnings ?? []), ...(details?.warnings ?? [])];
    const { sources: _, ...shown } = details ?? {};
    const { scorer, optimizer, expected, group }: NonNullable<StoredRun["settings"]> = run.order?.request ?? {};
    const asked = run.order && { settings: { scorer, optimizer, expected, group } };
    return { ...summaryOf(run), ...shown, ...asked, warnings, ...(run.hasDetails && !details && { erased: true }) };
  }

  return {
    get,
    direct: (kind, options, perform) => runDirectly(context, kind, options, perform),
    draft: (request, origin, pin) => draftRun(context, request, origin, pin),
    enqueue: (draft, conditions) => enqueue(context, draft, conditions),
    worker: (options) => createRunWorker(context, options),
    find: (id) => findRun(context, id).then((run) => run && summaryOf(run)),
    open: async (name) => (await openRuns(context, name)).map(summaryOf),
    findProof: (name, baseline, candidate) => findProof(context, name, baseline, candidate),
    removeStrayInput: () => removeStrayInput(context),
    forget: (name) => forgetRuns(context, name),
    async start(request) {
      const draft = await draftRun(context, request, "queue");
      await enqueue(context, draft);
      return { ...summaryOf(draft.record), warnings: draft.record.order?.warnings ?? [] };
    },
    rows: (id, query) => readRows(context, id, query),
    answers: (id) => storedAnswers(context, id),
    compare: async (before, after) =>
      changesBetween(await storedAnswers(context, before), await storedAnswers(context, after)),
    async list(options) {
      const page = await listPage<RunRecord>(context.store.documents, kinds.run, options);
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

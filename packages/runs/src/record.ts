import { type DocumentChange, type RunSummary, WhetstoneError } from "@x/core";
import type { BareRequest, RunsContext } from "./context.js";

/** The kinds of document that runs are made of. */
export const kinds = {
  run: "run",
  /** What may quote rows, and so is erased with their feedback. */
  details: "run-details",
  rows: "run-rows",
  input: "run-input",
  /** Marks by which workers find unfinished runs, and pruning finds old ones, without reading them all. */
  open: "open-run",
  ended: "ended-run",
  /** Exists under a prompt's name for exactly as long as a worker's `improve` of it is running. */
  lock: "improving",
} as const;

/** A request whose prompts are pinned to versions, and whose rows lie in pages. */
export interface Order {
  readonly request: BareRequest;
  readonly pages: { readonly data: number; readonly holdout: number };
  readonly warnings: readonly string[];
}

export interface RunRecord extends RunSummary {
  /** Who may run it, and until when without renewing. */
  readonly lease?: { readonly holder: string; readonly until: number };
  readonly order?: Order;
  /** How often its worker died or lost the store. */
  readonly interruptions?: number;
  /** While it is spread over the workers, the pages of input that they have not finished. */
  readonly slicesLeft?: number;
  /** When a worker last said that it is at one of them. */
  readonly slicedAt?: number;
  readonly rowPages?: number;
  readonly hasDetails?: boolean;
}

export const hasEnded = ({ state }: RunSummary) => state !== "queued" && state !== "running";
export const isHeldBy = (run: RunRecord | undefined, holder?: string) =>
  run?.state === "running" && run.lease?.holder === holder;
const holdsLock = (run?: RunSummary) => run?.state === "running" && run.kind === "improve" && run.origin !== "direct";

export function summaryOf(record: RunRecord): RunSummary {
  const { lease, order, interruptions, slicesLeft, slicedAt, rowPages, hasDetails, ...summary } = record;
  return summary;
}

export async function findRun({ store }: RunsContext, id: string): Promise<RunRecord | undefined> {
  if (typeof id !== "string" || !/^[\w-]{1,64}$/.test(id)) return undefined;
  return (await store.documents.get<RunRecord>(kinds.run, id))?.body;
}

export async function readRun(context: RunsContext, id: string): Promise<RunRecord> {
  const run = await findRun(context, id);
  if (run) return run;
  throw new WhetstoneError("NOT_FOUND", `There is no run ${JSON.stringify(String(id).slice(0, 80))}.`, {
    hint: "Give a run's whole id. Only the latest runs are kept.",
  });
}

/** Stores a run as it is `after` a change, with the marks and the lock that go with its state. */
export function changesFor(after: RunRecord, before?: { body: RunRecord; revision: number }): DocumentChange[] {
  const { id, name: group, createdAt: at } = after;
  const changes: DocumentChange[] = [
    { kind: kinds.run, id, group, at, expected: before?.revision ?? null, body: after },
  ];
  const ended = hasEnded(after);
  if (!before || hasEnded(before.body) !== ended) {
    changes.push(
      { kind: kinds.open, id, group, at, body: ended ? undefined : {} },
      { kind: kinds.ended, id, at: after.endedAt ?? at, body: ended ? {} : undefined },
    );
  }
  if (group !== undefined && holdsLock(after) !== holdsLock(before?.body)) {
    changes.push({ kind: kinds.lock, id: group, at, ...(holdsLock(after) && { expected: null, body: { run: id } }) });
  }
  return changes;
}

/**
 * Changes a run by compare-and-swap, and returns it as it then is. It stays as it was where `change` returns nothing,
 * or where it would start on a prompt that another run has locked.
 */
export async function changeRun(
  { store: { documents } }: RunsContext,
  id: string,
  change: (run: RunRecord) => Partial<RunRecord> | undefined,
  others: readonly DocumentChange[] = [],
): Promise<RunRecord | undefined> {
  for (;;) {
    const before = await documents.get<RunRecord>(kinds.run, id);
    const fields = before && change(before.body);
    if (!before || !fields) return before?.body;
    const after = { ...before.body, ...fields };
    const locking = holdsLock(after) && !holdsLock(before.body);
    if (locking && (await documents.get(kinds.lock, after.name ?? ""))) return before.body;
    if (await documents.write([...changesFor(after, before), ...others])) return after;
  }
}

export function ending(context: RunsContext, state: "done" | "failed" | "cancelled"): Partial<RunRecord> {
  return { state, endedAt: context.now(), cancelling: undefined, slicesLeft: undefined };
}

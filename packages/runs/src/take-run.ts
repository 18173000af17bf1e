import { isWhetstoneError, messageOf, WhetstoneError } from "@x/core";
import { openAllowance } from "./allowance.js";
import type { RunsContext } from "./context.js";
import { cancellation } from "./direct.js";
import { startHeartbeat } from "./heartbeat.js";
import type { RunHooks } from "./hooks.js";
import { readInput, removeInput } from "./input.js";
import { createJournal, type Entry } from "./journal.js";
import { interrupted, openRuns, requeued } from "./lapse.js";
import { pruneRuns } from "./prune.js";
import { changeRun, ending, findRun, hasEnded, isHeldBy, type RunRecord } from "./record.js";
import { spread } from "./spread.js";

export interface Taking {
  /** Hands the run back to the queue. */
  readonly signal: AbortSignal;
  /** Whether this worker takes slices too. Only then can a run be spread without waiting on others. */
  readonly spreads: boolean;
  readonly onStart: (run: RunRecord) => void;
}

/** Performs a queued run under a lease, and returns it as it was left; nothing if it was not this worker's to take. */
export async function takeRun(context: RunsContext, id: string, taking: Taking): Promise<RunRecord | undefined> {
  if (await waitsForDirectRun(context, id)) return undefined;
  const leaseMs = (await context.config()).leaseSeconds * 1000;
  const holder = context.newId();
  const lease = () => ({ holder, until: context.now() + leaseMs });
  const leasedAt = performance.now();
  const run = await changeRun(context, id, ({ state, startedAt = context.now() }) =>
    state === "queued" ? { state: "running", startedAt, lease: lease() } : undefined,
  );
  if (!run?.order || !isHeldBy(run, holder)) return undefined;
  taking.onStart(run);

  const { request, pages } = run.order;
  const journal = createJournal(context, id);
  const change = (fields: (latest: RunRecord) => Partial<RunRecord>, documents: Entry["documents"] = []) =>
    changeRun(context, id, (latest) => (isHeldBy(latest, holder) ? fields(latest) : undefined), documents);
  const write = ({ fields, documents }: Entry) => change((stored) => withProgress(stored, fields), documents);

  async function beat(): Promise<Error | undefined> {
    const { fields, documents } = journal.live();
    const latest = await write({ fields: { ...fields, lease: lease() }, documents });
    if (!isHeldBy(latest, holder)) return new WhetstoneError("STORE_FAILED", "The run's lease was lost.");
    return latest?.cancelling ? cancellation() : undefined;
  }
  const heartbeat = startHeartbeat({ leaseMs, leasedAt, beat });
  const signal = AbortSignal.any([taking.signal, heartbeat.signal]);
  const allowance = openAllowance(context, run, heartbeat);
  const hooks: RunHooks = {
    id,
    allowance,
    onHistory: journal.onHistory,
    onVersions: journal.onVersions,
    async begin(started, prompts) {
      journal.begin(started, prompts);
      if (!taking.spreads || run.kind === "improve" || pages.data < 2) return;
      await write(journal.live());
      await spread(context, run, { model: started.model, leaseMs, signal });
    },
  };

  async function work(): Promise<Entry> {
    const data = await readInput(context, id, "data", pages.data);
    const holdout = pages.holdout > 0 ? await readInput(context, id, "holdout", pages.holdout) : undefined;
    const onProgress: typeof journal.onProgress = (progress) => {
      journal.onProgress(progress);
      heartbeat.check();
    };
    const outcome = await context.perform(request, { data, holdout, signal, onProgress, hooks });
    return journal.done(outcome);
  }

  function afterFault(thrown: unknown): Promise<RunRecord | undefined> {
    const error = heartbeat.signal.aborted ? heartbeat.signal.reason : thrown;
    if (isWhetstoneError(error, "CANCELLED")) return write(journal.cancelled());
    if (taking.signal.aborted)
      return change(({ cancelling }) => (cancelling ? ending(context, "cancelled") : requeued));
    if (!isWhetstoneError(error, "STORE_FAILED")) return write(journal.failed(error));
    return change((latest) => interrupted(context, latest, messageOf(error)));
  }

  // If the store takes no last word, the lease lapses and the run is taken up again from its cached answers.
  const left = await work()
    .finally(() => allowance.settle().finally(heartbeat.stop))
    .then(write, afterFault);
  if (left && hasEnded(left)) {
    await removeInput(context, id);
    await pruneRuns(context);
  }
  return left;
}

/** A direct `improve` takes no lock, so that nobody is refused over their own killed run. Workers still let it finish. */
async function waitsForDirectRun(context: RunsContext, id: string): Promise<boolean> {
  const run = await findRun(context, id);
  if (run?.kind !== "improve") return false;
  return (await openRuns(context, run.name)).some(({ kind, origin }) => kind === "improve" && origin === "direct");
}

/** A run that is resumed, or gathers what its slices answered, counts from 0 again. What is shown does not go back. */
function withProgress(stored: RunRecord, fields: Partial<RunRecord>): Partial<RunRecord> {
  const { progress: own } = fields;
  if (!own || own.done < (stored.progress?.done ?? 0)) return { ...fields, progress: stored.progress };
  return { ...fields, progress: { ...own, cached: Math.min(own.cached, Math.max(0, own.done - stored.calls)) } };
}

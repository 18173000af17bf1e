import { setTimeout as sleep } from "node:timers/promises";
import { hashOf, isWhetstoneError, type Model, type RunProgress } from "@x/core";
import { openAllowance } from "./allowance.js";
import type { RunsContext } from "./context.js";
import { startHeartbeat } from "./heartbeat.js";
import { readInputPage } from "./input.js";
import { changeRun, findRun, isHeldBy, type RunRecord } from "./record.js";

export interface Slice {
  readonly id: string;
  readonly holder?: string;
  readonly page: number;
}

/** Answers are cached by endpoint too, so a slice is of use only from a worker that has the same one. */
export const sliceJobType = ({ id, endpoint }: Model) => `slice-${hashOf([id, endpoint ?? ""]).slice(0, 16)}`;

const pollMs = 100;
const isOpen = (run: RunRecord | undefined, holder?: string) => isHeldBy(run, holder) && Boolean(run?.slicesLeft);

/**
 * Has the workers fill the answer cache, a page of rows each, and waits for as long as any of them is at it. The run
 * then goes through all rows itself, so a slice that is lost or fails costs time and never changes the result.
 */
export async function spread(
  context: RunsContext,
  { id, lease, order }: RunRecord,
  { model, leaseMs, signal }: { model: Model; leaseMs: number; signal: AbortSignal },
): Promise<void> {
  const { holder } = lease ?? {};
  const set = (fields: Partial<RunRecord>) =>
    changeRun(context, id, (run) => (isHeldBy(run, holder) ? fields : undefined));
  const slices = Array.from({ length: order?.pages.data ?? 0 }, (_, page): Slice => ({ id, holder, page }));
  await set({ slicesLeft: slices.length, slicedAt: context.now() });
  await context.store.jobs?.add(slices.map((payload) => ({ type: sliceJobType(model), payload })));
  for (;;) {
    await sleep(pollMs, undefined, { signal });
    const run = await findRun(context, id);
    if (!isOpen(run, holder) || context.now() - (run?.slicedAt ?? 0) > leaseMs) break;
  }
  await set({ slicesLeft: undefined });
}

/** Answers one page of a spread run, within the run's budget, and keeps nothing but the cached answers. */
export async function takeSlice(
  context: RunsContext,
  { id, holder, page }: Slice,
  stopping: AbortSignal,
): Promise<void> {
  const leasedAt = performance.now();
  const run = await findRun(context, id);
  if (!run?.order || !isOpen(run, holder) || run.cancelling) return;
  let own = { done: 0, cached: 0 };
  let told = own;

  async function tell(finished = 0): Promise<RunRecord | undefined> {
    const [done, cached] = [own.done - told.done, own.cached - told.cached];
    told = own;
    return changeRun(context, id, (latest) => {
      const { progress, slicesLeft = 0 } = latest;
      if (!progress || !isOpen(latest, holder)) return undefined;
      const sum = { done: Math.min(progress.total, progress.done + done), cached: progress.cached + cached };
      return { progress: { ...progress, ...sum }, slicesLeft: slicesLeft - finished, slicedAt: context.now() };
    });
  }
  async function beat(): Promise<Error | undefined> {
    const latest = await tell();
    return isOpen(latest, holder) && !latest?.cancelling ? undefined : new Error("The run needs the slice no more.");
  }
  function onProgress(progress: RunProgress): void {
    own = progress;
    heartbeat.check();
  }

  const heartbeat = startHeartbeat({ leaseMs: (await context.config()).leaseSeconds * 1000, leasedAt, beat });
  const allowance = openAllowance(context, run, heartbeat);
  const signal = AbortSignal.any([stopping, heartbeat.signal]);
  try {
    const data = await readInputPage(context, id, "data", page);
    await context.perform(run.order.request, { data, signal, onProgress, hooks: { id, allowance, async begin() {} } });
  } catch (error) {
    // The job runs again after these. Any other fault the run will meet itself, and report with its row.
    if (stopping.aborted || isWhetstoneError(error, "STORE_FAILED")) throw error;
  } finally {
    await allowance.settle().finally(heartbeat.stop);
  }
  await tell(1);
}

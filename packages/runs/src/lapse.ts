import { pagesOf } from "@x/core";
import type { RunsContext } from "./context.js";
import { changeRun, ending, hasEnded, kinds, type RunRecord } from "./record.js";

/** A run that kills every worker must not be handed round for ever. */
const mostInterruptions = 5;

/** What becomes of a running run that its process has left: it goes back to the queue if it came from there. */
export function interrupted(context: RunsContext, run: RunRecord, cause: string): Partial<RunRecord> {
  if (run.cancelling) return ending(context, "cancelled");
  if (!run.order) return { ...ending(context, "failed"), error: { message: `${cause} Every answer so far is kept.` } };
  const interruptions = (run.interruptions ?? 0) + 1;
  if (interruptions <= mostInterruptions) return { ...requeued, interruptions };
  return { ...ending(context, "failed"), error: { message: `It was interrupted ${interruptions} times. ${cause}` } };
}

export const requeued = { state: "queued", lease: undefined, slicesLeft: undefined } as const;

/** Whoever reads a run whose lease has lapsed puts it right, so that none stays `running` without a process. */
export async function withoutLapse(context: RunsContext, run: RunRecord): Promise<RunRecord> {
  const lapsed = ({ state, lease }: RunRecord) => state === "running" && (lease?.until ?? 0) < context.now();
  if (!lapsed(run)) return run;
  const change = (latest: RunRecord) =>
    lapsed(latest) ? interrupted(context, latest, "Its process stopped answering.") : undefined;
  return (await changeRun(context, run.id, change)) ?? run;
}

/** The runs that are queued or running, the oldest first. */
export async function openRuns(context: RunsContext, name?: string): Promise<RunRecord[]> {
  const { documents } = context.store;
  const runs: RunRecord[] = [];
  for await (const marks of pagesOf((page) => documents.list({ kind: kinds.open, group: name, ...page }))) {
    const ids = marks.map(({ id }) => id);
    const found = await documents.list<RunRecord>({ kind: kinds.run, ids, limit: ids.length });
    for (const { body } of found) runs.push(await withoutLapse(context, body));
  }
  return runs.filter((run) => !hasEnded(run)).reverse();
}

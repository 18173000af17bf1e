import type { ExecutionRecord } from "@x/core";
import { createCollector } from "@x/feedback";
import type { LangfuseContext } from "../context.js";
import { addCounts } from "./counts.js";
import { chunks, revisionsOf } from "./revisions.js";
import {
  type Arrival,
  dueOf,
  isTooLarge,
  newTrace,
  release,
  type Score,
  type Trace,
  take,
  targetsOf,
} from "./trace.js";

const kind = "langfuse-trace";
const tracesAtOnce = 200;

/** Stores what the arrivals complete, and the rest to wait. Returns the scores for which there is no room. */
export async function join(context: LangfuseContext, arrivals: readonly Arrival[]): Promise<Arrival[]> {
  const refused: Arrival[] = [];
  for (const ids of chunks([...new Set(arrivals.map(({ traceId }) => traceId))], tracesAtOnce)) {
    const chosen = new Set(ids);
    const own = arrivals.filter(({ traceId }) => chosen.has(traceId));
    let turnedAway: Arrival[] | undefined;
    while (!turnedAway) turnedAway = await attempt(context, ids, own);
    refused.push(...turnedAway);
  }
  return refused;
}

/** Says whether there may be more. */
export async function settleDue(context: LangfuseContext): Promise<boolean> {
  const after = { at: context.now() + 1, id: "" };
  const due = await context.store.documents.list({ kind, after, limit: tracesAtOnce });
  const arrivals = due.map(({ id }) => ({ traceId: id }));
  await join(context, arrivals);
  return due.length === tracesAtOnce;
}

/** Records go first and have fixed ids, so a crash or a lost swap only makes it run again. Undefined if it must. */
async function attempt(
  context: LangfuseContext,
  ids: string[],
  arrivals: readonly Arrival[],
): Promise<Arrival[] | undefined> {
  const { documents, feedback } = context.store;
  // It has no redaction, as what arrives has been through that.
  const records = createCollector({ store: feedback });
  const now = context.now();
  const stored = new Map(
    (await documents.list<Trace>({ kind, ids, limit: ids.length })).map((each) => [each.id, each]),
  );
  const traces = new Map(ids.map((id) => [id, stored.get(id)?.body ?? newTrace()]));
  for (const arrival of arrivals) take(traces.get(arrival.traceId) as Trace, arrival, now);

  const executions = [...traces.values()].flatMap((trace) => release(trace, now));
  if (executions.length > 0) await records.addBatch({ executions });
  const { matched, ...notKept } = await matchScores(context, traces, now);
  const revisions = await revisionsOf(context, matched);
  if (revisions.length > 0) await records.addBatch({ feedback: revisions });

  const refused = [...traces].flatMap(([id, trace]) => {
    if (!isTooLarge(trace.scores)) return [];
    const waiting = new Set(trace.scores.map((score) => score.feedback));
    const extra = arrivals.filter(({ traceId, score }) => traceId === id && score && waiting.delete(score.feedback));
    trace.scores = trace.scores.filter((score) => waiting.has(score.feedback));
    return extra;
  });
  const changes = [...traces].map(([id, trace]) => {
    const due = dueOf(trace, now);
    const body = due === undefined ? undefined : trace;
    return { kind, id, at: due ?? now, body, user: trace.user, expected: stored.get(id)?.revision ?? null };
  });
  if (!(await documents.write(changes))) return undefined;
  await addCounts(context, notKept);
  return refused;
}

/** Takes out of the traces the scores that have found their execution, and those that never will. */
async function matchScores({ store }: LangfuseContext, traces: ReadonlyMap<string, Trace>, now: number) {
  const waiting = [...traces].flatMap(([id, trace]) =>
    trace.scores.splice(0).map((score) => ({ trace, score, ...targetsOf(id, trace, score, now) })),
  );
  const executions = new Map<string | undefined, ExecutionRecord>();
  for (const ids of chunks([...new Set(waiting.flatMap(({ named, last }) => [named ?? [], last ?? []].flat()))])) {
    for (const each of await store.feedback.executions({ ids, limit: ids.length })) executions.set(each.id, each);
  }
  const matched: [Score, ExecutionRecord][] = [];
  let [unmatchedScores, ambiguousCorrections] = [0, 0];
  for (const { trace, score, named, last } of waiting) {
    const execution = executions.get(named) ?? executions.get(last);
    const isGuess = execution?.id !== named && trace.last?.several;
    // A correction becomes a training row, so it must not land on another step of a chain.
    if (execution && isGuess && score.feedback.correction !== undefined) ambiguousCorrections++;
    else if (execution) matched.push([score, execution]);
    else if (score.until <= now) unmatchedScores++;
    else trace.scores.push(score);
  }
  return { matched, unmatchedScores, ambiguousCorrections };
}

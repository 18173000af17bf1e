import { type ExecutionRecord, type FeedbackRecord, limits, WhetstoneError } from "@x/core";
import type { LangfuseSpan } from "../types.js";

type Execution = Omit<ExecutionRecord, "checksum">;

export interface Score {
  readonly scoreId: string;
  readonly eventId?: string;
  readonly observationId?: string;
  readonly feedback: Omit<FeedbackRecord, "id" | "checksum">;
}

/** News of a trace. With none, only its time is looked at. */
export interface Arrival {
  readonly traceId: string;
  readonly span?: Pick<LangfuseSpan, "spanId" | "isRoot" | "user">;
  readonly generation?: { readonly execution: Execution; readonly endedAt: number };
  readonly score?: Score;
}

/** What is known of a trace, whose spans and scores come in any order and to any server. */
export interface Trace {
  user?: string;
  roots: string[];
  /** Until then, more spans are expected. Absent, none has come. */
  openUntil?: number;
  keepUntil: number;
  /** The generation that ended last, and whether there are others. */
  last?: { readonly id: string; readonly endedAt: number; readonly several: boolean };
  /** These wait for the user, since a stored execution cannot be given one. */
  executions: Execution[];
  scores: (Score & { readonly until: number })[];
}

const day = 86_400_000;
const waits = { root: 600_000, otherHalf: day, lateScore: 30 * day };
const mostRoots = 100;

export const newTrace = (): Trace => ({ roots: [], keepUntil: 0, executions: [], scores: [] });
export const executionId = (traceId: string, spanId: string) => `langfuse:${traceId}:${spanId}`;
export const isTooLarge = (waiting: unknown) => JSON.stringify(waiting).length > limits.requestBytes;

/** A record gains a user or some ids after it has waited, and by then nobody is there to hear a refusal. */
export function requireRoom(record: object): void {
  if (Buffer.byteLength(JSON.stringify(record)) <= limits.recordBytes - 4096) return;
  throw new WhetstoneError("LIMIT_EXCEEDED", `A record must be under ${limits.recordBytes / 2 ** 20} MiB as JSON.`);
}

const isClosed = ({ openUntil = Infinity }: Trace, now: number) => openUntil <= now;

export function take(trace: Trace, { span, generation, score }: Arrival, now: number): void {
  if (span) {
    trace.user ??= span.user;
    trace.openUntil = span.isRoot ? 0 : (trace.openUntil ?? now + waits.root);
    trace.keepUntil = Math.max(trace.keepUntil, now + waits.otherHalf);
    if (span.isRoot) trace.roots = [...new Set([...trace.roots, span.spanId])].slice(-mostRoots);
  }
  if (generation) {
    const { execution, endedAt } = generation;
    const { id } = execution;
    const { last = { id, endedAt, several: false } } = trace;
    const isLater = endedAt > last.endedAt || (endedAt === last.endedAt && id > last.id);
    trace.last = { ...(isLater ? { id, endedAt } : last), several: last.several || id !== last.id };
    trace.keepUntil = now + waits.lateScore;
    trace.executions.push(execution);
  }
  if (score) trace.scores.push({ ...score, until: now + waits.otherHalf });
}

/** Takes out the executions that have nothing more to wait for. */
export function release(trace: Trace, now: number): Execution[] {
  if (trace.user === undefined && !isClosed(trace, now) && !isTooLarge(trace.executions)) return [];
  return trace.executions.splice(0).map((execution) => ({ ...execution, user: execution.user ?? trace.user }));
}

/** The ids of the executions that a score may be about, the surer one first. */
export function targetsOf(traceId: string, trace: Trace, { observationId }: Score, now: number) {
  const ofTrace = observationId === undefined || trace.roots.includes(observationId);
  return {
    named: observationId && executionId(traceId, observationId),
    last: ofTrace && isClosed(trace, now) ? trace.last?.id : undefined,
  };
}

/** When the trace must next be looked at; undefined once it can go. */
export function dueOf(trace: Trace, now: number): number | undefined {
  const waiting = trace.executions.length + trace.scores.length > 0;
  const times = [trace.keepUntil, trace.scores[0]?.until ?? 0, waiting ? (trace.openUntil ?? 0) : 0];
  const ahead = times.filter((time) => time > now);
  return ahead.length > 0 ? Math.min(...ahead) : undefined;
}

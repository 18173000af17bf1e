import { type DocumentChange, hashOf, type ImprovementDecision } from "@x/core";
import type { WorkerContext } from "../context.js";

export const stateKind = "improvement";
export const decisionKind = "improvement-decision";

/** A run that was queued and whose outcome has not been acted on. */
export interface Pending {
  readonly run: string;
  readonly version: string;
  /** What it took from that day's cap. */
  readonly taken: DaySpend;
  /** A worker is acting on it, until this time at the latest. */
  readonly claimedUntil?: number;
}

/** Where self-improvement stands with one prompt. Every step changes it by compare-and-swap, so none is taken twice. */
export interface State {
  readonly queuedAt?: number;
  readonly pending?: Pending;
  /** The latest decision, if it was to pass over. One for the same cause takes its place in the log. */
  readonly passed?: { readonly id: string; readonly cause: string };
}

export interface Standing {
  readonly name: string;
  readonly state: State;
  readonly revision: number | null;
}

export async function standingOf({ store }: WorkerContext, name: string): Promise<Standing> {
  const found = await store.documents.get<State>(stateKind, name);
  return { name, state: found?.body ?? {}, revision: found?.revision ?? null };
}

/** Logs a decision and moves the prompt's state on, unless that has changed meanwhile. */
export function deciding(
  { name, state, revision }: Standing,
  decision: ImprovementDecision,
  { cause, ...next }: State & { readonly cause?: string },
): DocumentChange[] {
  const fresh = `${String(revision ?? 0).padStart(12, "0")}-${hashOf(name).slice(0, 16)}`;
  const id = cause !== undefined && state.passed?.cause === cause ? state.passed.id : fresh;
  const body: State = { ...state, ...next, passed: cause === undefined ? undefined : { id, cause } };
  return [
    { kind: stateKind, id: name, at: 0, expected: revision, body },
    { kind: decisionKind, id, group: name, at: decision.at, body: decision },
  ];
}

export const dayMs = 86_400_000;

export interface DaySpend {
  /** Days since 1970, in UTC. */
  readonly day: number;
  readonly calls: number;
  readonly cost: number;
}

/** What all prompts' runs have taken on a day, and the change that adds to it. */
export async function spendOn({ store }: WorkerContext, day: number) {
  const key = { kind: "improvement-spend", id: "day" };
  const found = await store.documents.get<DaySpend>(key.kind, key.id);
  // A clock that is behind another's charges the later day, and never starts the earlier one afresh.
  const spent = found && found.body.day >= day ? found.body : { day, calls: 0, cost: 0 };
  const adding = (calls: number, cost: number): DocumentChange => {
    const body = { day: spent.day, calls: spent.calls + calls, cost: spent.cost + cost };
    return { ...key, at: 0, expected: found?.revision ?? null, body };
  };
  return { spent, adding };
}

export async function forgetImprovements({ store }: Pick<WorkerContext, "store">, name: string): Promise<void> {
  await store.documents.write([{ kind: stateKind, id: name, at: 0 }]);
  await store.documents.remove({ kind: decisionKind, group: name });
}

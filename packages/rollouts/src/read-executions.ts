import type { ExecutionRecord, Rollout, StoredDocument } from "@x/core";
import type { RolloutContext } from "./context.js";
import { alarm } from "./decide.js";
import { membersOf } from "./members.js";
import { outcomesById, outcomesOf } from "./outcomes.js";
import { type Running, save } from "./stored.js";
import { countRequest, countUser } from "./tally.js";
import { type Arm, admit, type Request, retimed } from "./unit.js";
import { type UserBody, userChange, userKey, userKind, usersByKey } from "./users.js";

interface Seen {
  readonly user: string;
  readonly key: string;
  readonly arm: Arm;
  readonly request: Request;
}

/** The store lists newest first, so a backlog is held and sorted this much at a time. */
const sliceMs = 3_600_000;
const batchSize = 1000;

/** Moves a cursor up to `until`, or to a decision. False if another check wrote first. */
export async function readExecutions(
  context: RolloutContext,
  running: Running,
  cursor: "fresh" | "swept",
  until: number,
) {
  const { progress } = running;
  while (progress[cursor] < until && !progress.decision) {
    const end = Math.min(until, progress[cursor] + sliceMs);
    const { seen, unassigned } = await readSlice(context, running.rollout, progress[cursor], end);
    const moveTo = (time: number) => {
      let passed = running.rollout.unassigned;
      for (; (unassigned.at(-1) ?? time) < time; unassigned.pop()) passed++;
      if (cursor === "swept") running.rollout = { ...running.rollout, unassigned: passed };
      progress[cursor] = time;
    };
    for (let at = 0; at < seen.length && !progress.decision; at += batchSize) {
      const batch = seen.slice(at, at + batchSize);
      // Reading a request again is harmless, so the cursor may stop within a millisecond's requests.
      moveTo((batch.at(-1) as Seen).request.at);
      if (!(await takeRequests(context, running, batch))) return false;
    }
    moveTo(end);
  }
  return true;
}

async function readSlice(context: RolloutContext, rollout: Rollout, since: number, until: number) {
  const seen: Seen[] = [];
  /** Their times, the newest first. */
  const unassigned: number[] = [];
  for (const { name } of membersOf(rollout)) {
    for await (const execution of outcomesOf(context, { name, since, until })) {
      const own = seenIn(rollout, execution);
      if (own) seen.push(own);
      else unassigned.push(execution.at);
    }
  }
  unassigned.sort((a, b) => b - a);
  seen.sort((a, b) => a.request.at - b.request.at || (a.key < b.key ? -1 : a.key > b.key ? 1 : 0));
  return { seen, unassigned };
}

/** Undefined for an execution that counts for neither arm. */
export function seenIn(rollout: Rollout, execution: ExecutionRecord): Seen | undefined {
  const { id, at, success, stopped, latencyMs, cost, user, version } = execution;
  const member = rollout.beside?.find(({ name }) => name === execution.name);
  const arm = (["candidate", "baseline"] as const).find(
    (each) => (member?.[each] ?? rollout[each].version) === version,
  );
  if (!arm || user === undefined || execution.rollout !== rollout.id) return undefined;
  return { user, key: userKey(rollout, user), arm, request: { id, at, success, stopped, latencyMs, cost } };
}

/**
 * Adds requests to their users, up to a decision. False if another check wrote first.
 * @param arrivedAt Given for requests whose own times cannot be used.
 */
export async function takeRequests(
  context: RolloutContext,
  running: Running,
  batch: readonly Seen[],
  arrivedAt?: number,
) {
  const { rollout, progress } = running;
  type Entry = Pick<StoredDocument<UserBody>, "body"> & { revision: number | null };
  const users: Map<string, Entry> = await usersByKey(
    context,
    batch.map(({ key }) => key),
  );
  const changed = new Set<Entry>();
  for (const { user, key, arm, request: given } of batch) {
    let entry = users.get(key);
    const request = arrivedAt === undefined ? given : retimed(given, entry?.body, rollout.settings, arrivedAt);
    if (!entry) {
      entry = { body: { user, arm, requests: [request] }, revision: null };
      users.set(key, entry);
      countUser(progress.tally, arm, request);
      progress.decision = alarm(progress.tally);
    } else if (!admit(entry.body, request, rollout.settings)) continue;
    countRequest(progress.tally, entry.body.arm, request);
    changed.add(entry);
    if (progress.decision) break;
  }
  if (changed.size === 0) return true;
  const changes = [...changed].map(({ body, revision }) => userChange(rollout, body, revision));
  if (!(await save(context, running, changes))) return false;
  await dropErased(
    context,
    rollout,
    [...changed].flatMap(({ body, revision }) => (revision === null ? body : [])),
  );
  return true;
}

/** A user who was erased after their execution was read must not live on in a new document. */
async function dropErased(context: RolloutContext, rollout: Rollout, added: readonly UserBody[]): Promise<void> {
  if (added.length === 0) return;
  const ids = added.map(({ requests }) => (requests[0] as Request).id);
  const kept = new Set((await outcomesById(context, ids)).map(({ user }) => user));
  const gone = added.filter(({ user }) => !kept.has(user));
  if (gone.length === 0) return;
  await context.store.documents.write(gone.map(({ user }) => ({ kind: userKind, id: userKey(rollout, user), at: 0 })));
}

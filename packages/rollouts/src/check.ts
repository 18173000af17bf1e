import type { LiveRollout, Rollout } from "@x/core";
import { documentsOf, isWhetstoneError } from "@x/core";
import { readArrivals } from "./arrivals.js";
import type { RolloutContext } from "./context.js";
import { baselineOf } from "./draft.js";
import { carryOut, end, isUnmoved, movedSentence, movesOf } from "./end.js";
import { gapKind } from "./gaps.js";
import { listRollouts } from "./list.js";
import { liveKind, liveRollout } from "./live.js";
import { readExecutions } from "./read-executions.js";
import { scoreUsers } from "./score-users.js";
import { load, type Running, type Stored, save } from "./stored.js";
import { forgetUsers } from "./users.js";
import { figuresOf } from "./view.js";
import { withWarnings } from "./warnings.js";

/** Guardrails wait this long for a record, or the grace if that is shorter. What comes later is swept up. */
const freshMs = 15_000;

/** Reads what is new, and acts if that settles the rollout. A proposal ends if its baseline is served no more. */
export async function checkRollout(context: RolloutContext, id: string): Promise<Rollout> {
  for (;;) {
    const { progress, ...stored } = await load(context, id);
    if (!progress && stored.rollout.state !== "proposed") {
      // In case the process that ended it got no further.
      await forgetUsers(context, stored.rollout);
      return stored.rollout;
    }
    const rollout = progress ? await advance(context, { ...stored, progress }) : await checkProposal(context, stored);
    if (rollout) return rollout;
  }
}

async function checkProposal(context: RolloutContext, stored: Stored): Promise<Rollout | undefined> {
  const { rollout } = stored;
  const served = await baselineOf(context, rollout).catch((error) => {
    if (!isWhetstoneError(error, "NOT_FOUND")) throw error;
  });
  if (served?.id === rollout.baseline.version) return rollout;
  const message = `The proposal was overtaken: it was made against version ${rollout.baseline.number}, which is served no more.`;
  return end(context, stored, "stopped", message);
}

/** After a move of a label, ends its running rollout and its proposals, and returns them. */
export async function overtakeRollouts(context: RolloutContext, name: string, label: string): Promise<Rollout[]> {
  const live = await liveRollout(context, name);
  const { items } = await listRollouts(context, { name, state: "proposed" });
  const ended: Rollout[] = [];
  for (const open of [...(live ? [live] : []), ...items]) {
    const rollout = open.label === label ? await checkRollout(context, open.id) : undefined;
    if (rollout?.state === "stopped") ended.push(rollout);
  }
  return ended;
}

/** Checks every running rollout. If one fails, the others are still checked before its error is thrown. */
export async function checkRollouts(context: RolloutContext): Promise<Rollout[]> {
  const checked: Rollout[] = [];
  const failures: unknown[] = [];
  const ids = new Set<string>();
  for await (const { body } of documentsOf<LiveRollout>(context.store.documents, { kind: liveKind })) {
    // Each prompt of a set has a document for the one rollout.
    if (ids.has(body.id)) continue;
    ids.add(body.id);
    await checkRollout(context, body.id).then(
      (rollout) => checked.push(rollout),
      (error) => failures.push(error),
    );
  }
  if (failures.length > 0) throw failures[0];
  return checked;
}

/** Undefined if another check wrote first. */
async function advance(context: RolloutContext, running: Running): Promise<Rollout | undefined> {
  const { progress } = running;
  if (progress.decision) return carryOut(context, running, progress.decision);
  if (!isUnmoved(await movesOf(context, running.rollout), running) || (await hasOtherMoved(context, running.rollout))) {
    return end(context, running, "stopped", movedSentence(running.rollout));
  }
  const now = context.now();
  const { settings, startedAt = now } = running.rollout;
  const deadline = startedAt + Math.ceil(settings.maxDays * 86_400_000);
  const graceMs = Math.ceil(settings.graceSeconds * 1000);
  const upTo = (lag: number) => Math.min(now, deadline) - lag;
  running.rollout = { ...running.rollout, checkedAt: now };
  if (now < deadline && !(await readArrivals(context, running, now))) return undefined;
  if (graceMs > freshMs && !(await readExecutions(context, running, "fresh", upTo(freshMs)))) return undefined;
  if (!(await readExecutions(context, running, "swept", upTo(graceMs)))) return undefined;
  await countDropped(context, running);
  if (!progress.decision && !(await scoreUsers(context, running))) return undefined;
  running.rollout = { ...running.rollout, ...figuresOf(running.rollout, progress.tally) };
  if (running.rollout.guardrails.some(({ state }) => state === "breached")) progress.decision ??= "guardrail";
  if (now >= deadline) progress.decision ??= "days";
  const told = running.rollout.events.length;
  running.rollout = withWarnings(running, now);
  if (!(await save(context, running))) return undefined;
  for (const { message } of running.rollout.events.slice(told)) {
    context.onUpdate({ prompt: running.rollout.name, event: "warning", message });
  }
  return progress.decision ? carryOut(context, running, progress.decision) : running.rollout;
}

async function countDropped(context: RolloutContext, running: Running): Promise<void> {
  const { rollout } = running;
  const query = { kind: gapKind, group: rollout.id };
  let dropped = 0;
  for await (const { body } of documentsOf<{ dropped: number }>(context.store.documents, query))
    dropped += body.dropped;
  if (dropped > rollout.dropped) running.rollout = { ...rollout, dropped };
}

async function hasOtherMoved(context: RolloutContext, { beside = [], label }: Rollout): Promise<boolean> {
  for (const { name, baseline } of beside)
    if ((await movesOf(context, { name, label }))[0]?.to !== baseline) return true;
  return false;
}

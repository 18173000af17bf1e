import type { Version } from "@x/core";
import { plainPercent, type Rollout, WhetstoneError } from "@x/core";
import { labelBaseline } from "@x/versioning";
import type { RolloutContext } from "./context.js";
import { baselineOf, draft, type RolloutVersion } from "./draft.js";
import { movesOf } from "./end.js";
import type { StoredLive } from "./live.js";
import { liveKind, liveRollout } from "./live.js";
import { membersOf } from "./members.js";
import type { RolloutOptions } from "./options.js";
import { load, type Stored, save } from "./stored.js";
import { newTally } from "./tally.js";
import { withEvent } from "./view.js";

export async function startRollout(
  context: RolloutContext,
  name: string,
  version: RolloutVersion,
  options: RolloutOptions = {},
): Promise<Rollout> {
  for (;;) {
    const { rollout, why } = await draft(context, name, version, options);
    const started = await begin(context, { rollout, revision: null }, why);
    if (started) return started;
  }
}

/** Stores a rollout that waits for `approveRollout`. It moves no label and changes nothing that is served. */
export async function proposeRollout(
  context: RolloutContext,
  name: string,
  version: RolloutVersion,
  options: RolloutOptions = {},
): Promise<Rollout> {
  for (;;) {
    const { rollout: drafted, why } = await draft(context, name, version, options);
    const { candidate, baseline, createdAt } = drafted;
    const message = `Version ${candidate.number} is proposed in place of version ${baseline.number}.`;
    const rollout = withEvent(
      drafted,
      createdAt,
      "proposed",
      [message, ...why].join(" ") + (await caution(context, drafted)),
    );
    if (await save(context, { rollout, revision: null })) return rollout;
  }
}

export async function approveRollout(context: RolloutContext, id: string): Promise<Rollout> {
  for (;;) {
    const stored = await load(context, id);
    if (stored.rollout.state !== "proposed") {
      throw new WhetstoneError(
        "CONFLICT",
        `Rollout ${id} is ${stored.rollout.state}, and only a proposal can be approved.`,
      );
    }
    const started = await begin(context, stored);
    if (started) return started;
  }
}

async function caution(context: RolloutContext, { name, baseline, candidate }: Rollout): Promise<string> {
  const warning = await context.objection({ name, from: baseline.version, to: candidate.version });
  return warning ? ` A win will leave the promotion to you. ${warning}` : "";
}

/** Undefined if somebody else wrote first. */
async function begin(
  context: RolloutContext,
  { rollout: proposed, revision }: Stored,
  why: readonly string[] = [],
): Promise<Rollout | undefined> {
  const { id, name, label, baseline, candidate, settings } = proposed;
  const members = membersOf(proposed);
  const baselines: Version[] = [];
  for (const member of members) baselines.push(await requireReady(context, member, label));
  for (const current of baselines) {
    if ((await movesOf(context, { name: current.name, label })).length > 0) continue;
    await labelBaseline(context.registry, current, { label, reason: "The baseline of a first rollout" });
  }
  const moves = (await movesOf(context, proposed)).length;
  const at = context.now();
  const message = `${plainPercent(settings.share)} of users get version ${candidate.number}, and the others version ${baseline.number}.`;
  const said = [message, ...why].join(" ") + (await caution(context, proposed));
  const rollout = withEvent({ ...proposed, state: "running", startedAt: at }, at, "started", said);
  const progress = { tally: newTally(settings), moves, fresh: at, swept: at };
  const lives = members.map(({ name, ...versions }) => {
    const others = members.filter((other) => other.name !== name);
    const body: StoredLive = { id, label, ...versions, share: settings.share, ...(others.length > 0 && { others }) };
    return { kind: liveKind, id: name, at, expected: null, body };
  });
  if (!(await save(context, { rollout, progress, revision }, lives))) return undefined;
  context.onUpdate({ prompt: name, event: "start" });
  return rollout;
}

/** The version that a prompt serves, which must be the rollout's baseline. */
async function requireReady(
  context: RolloutContext,
  { name, baseline, candidate }: ReturnType<typeof membersOf>[number],
  label: string,
): Promise<Version> {
  const other = await liveRollout(context, name);
  if (other) {
    throw new WhetstoneError("CONFLICT", `"${name}" has a running rollout, ${other.id}.`, {
      hint: "Wait for its end, or stop it.",
    });
  }
  const current = await baselineOf(context, { name, label });
  if (current.id !== baseline) {
    const { number } = await context.registry.get({ name, id: baseline });
    const problem = `The baseline of "${name}" was version ${number}, and is now version ${current.number}.`;
    throw new WhetstoneError("CONFLICT", problem, {
      hint: "Start a new rollout to test the candidate against that one.",
    });
  }
  await context.registry.get({ name, id: candidate });
  return current;
}

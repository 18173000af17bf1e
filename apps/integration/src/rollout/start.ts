import { hashOf, type Rollout, type Version, WhetstoneError } from "@x/core";
import type { Context } from "../context.js";
import { feed } from "../feed-metrics.js";
import { langfuseWarning } from "../langfuse/prompts/warning.js";
import { plainPercent } from "../wording.js";
import { movesOf } from "./end.js";
import { type LiveRollout, liveKind, liveRollout } from "./live.js";
import { type RolloutOptions, resolveOptions } from "./options.js";
import { load, rolloutKind, type Stored, save } from "./stored.js";
import { newTally } from "./tally.js";
import { figuresOf, withEvent } from "./view.js";

/** An id, a label or a branch; a number; or the version itself. */
export type RolloutVersion = string | number | Pick<Version, "id">;

export async function startRollout(
  context: Context,
  name: string,
  version: RolloutVersion,
  options: RolloutOptions = {},
): Promise<Rollout> {
  for (;;) {
    const started = await begin(context, { rollout: await draft(context, name, version, options), revision: null });
    if (started) return started;
  }
}

/** Stores a rollout that waits for `approveRollout`. It moves no label and changes nothing that is served. */
export async function proposeRollout(
  context: Context,
  name: string,
  version: RolloutVersion,
  options: RolloutOptions = {},
): Promise<Rollout> {
  for (;;) {
    const drafted = await draft(context, name, version, options);
    const { candidate, baseline, reason, createdAt } = drafted;
    const message = `Version ${candidate.number} is proposed in place of version ${baseline.number}.${reason ? ` ${reason}` : ""}`;
    const rollout = withEvent(drafted, createdAt, "proposed", message + (await caution(context, drafted)));
    if (await save(context, { rollout, revision: null })) return rollout;
  }
}

export async function approveRollout(context: Context, id: string): Promise<Rollout> {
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

async function draft(
  context: Context,
  given: string,
  version: RolloutVersion,
  options: RolloutOptions,
): Promise<Rollout> {
  const { label, settings, ...why } = await resolveOptions(context, options);
  const { name } = await context.registry.info(given);
  const wanted = await context.registry.get(refOf(name, version));
  const current = await baselineOf(context, { name, label });
  if (current.id === wanted.id) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      `Version ${wanted.number} of "${name}" would be tested against itself.`,
      {
        hint: `The baseline is what "${label}" points at, else the head of main. Promote the version to compare with first.`,
      },
    );
  }
  const createdAt = context.now();
  const baseline = { version: current.id, number: current.number };
  const candidate = { version: wanted.id, number: wanted.number };
  return {
    id: await freeId(context, [name, candidate.version, createdAt]),
    name,
    label,
    state: "proposed",
    settings,
    ...why,
    createdAt,
    ...figuresOf({ settings, baseline, candidate }, newTally(settings)),
    confidence: 1 - 2 * settings.alpha,
    history: [],
    dropped: 0,
    unassigned: 0,
    events: [],
  };
}

async function caution(context: Context, { name, label, baseline, candidate }: Rollout): Promise<string> {
  const warning = await langfuseWarning(context, { name, from: baseline.version, to: candidate.version });
  return warning ? ` Take care, as a win moves "${label}" for everybody. ${warning}` : "";
}

function refOf(name: string, version: RolloutVersion) {
  if (typeof version === "string") return `${name}@${version}`;
  if (typeof version === "number") return { name, number: version };
  if (typeof version?.id === "string") return { name, id: version.id };
  throw new WhetstoneError("INVALID_ARGUMENT", "A rollout needs a version.", {
    place: { field: "version" },
    hint: "Give its id, number or label.",
  });
}

/** The id seeds the assignment, so each rollout splits the users anew. */
async function freeId({ store }: Context, seed: readonly unknown[]): Promise<string> {
  for (let attempt = 0; ; attempt++) {
    const id = hashOf([...seed, attempt]).slice(0, 16);
    if (!(await store.documents.get(rolloutKind, id))) return id;
  }
}

async function baselineOf(context: Context, { name, label }: Pick<Rollout, "name" | "label">): Promise<Version> {
  const everSet = (await context.registry.history(name, label)).length > 0;
  return context.registry.get(everSet ? { name, label } : { name });
}

/** Undefined if somebody else wrote first. */
async function begin(context: Context, { rollout: proposed, revision }: Stored): Promise<Rollout | undefined> {
  const { id, name, label, baseline, candidate, settings, reason } = proposed;
  const other = await liveRollout(context, name);
  if (other) {
    throw new WhetstoneError("CONFLICT", `"${name}" has a running rollout, ${other.id}.`, {
      hint: "Wait for its end, or stop it.",
    });
  }
  const current = await baselineOf(context, proposed);
  if (current.id !== baseline.version) {
    const problem = `The baseline of "${name}" was version ${baseline.number}, and is now version ${current.number}.`;
    throw new WhetstoneError("CONFLICT", problem, {
      hint: "Start a new rollout to test the candidate against that one.",
    });
  }
  await context.registry.get({ name, id: candidate.version });
  if ((await movesOf(context, proposed)).length === 0) {
    await context.registry.setLabel(name, label, current.id, {
      expected: null,
      reason: "The baseline of a first rollout",
    });
  }
  const moves = (await movesOf(context, proposed)).length;
  const at = context.now();
  const why = reason && revision === null ? ` ${reason}` : "";
  const message = `${plainPercent(settings.share)} of users get version ${candidate.number}, and the others version ${baseline.number}.${why}`;
  const said = message + (await caution(context, proposed));
  const rollout = withEvent({ ...proposed, state: "running", startedAt: at }, at, "started", said);
  const progress = { tally: newTally(settings), moves, fresh: at, swept: at };
  const body: LiveRollout = {
    id,
    label,
    baseline: baseline.version,
    candidate: candidate.version,
    share: settings.share,
  };
  const live = { kind: liveKind, id: name, at, expected: null, body };
  if (!(await save(context, { rollout, progress, revision }, [live]))) return undefined;
  feed(context.options.metrics, (to) => to.recordAbTest({ prompt: name, event: "start" }));
  return rollout;
}

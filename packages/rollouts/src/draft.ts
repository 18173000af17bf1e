import { hashOf, type Rollout, type Version, WhetstoneError } from "@x/core";
import { memberOf } from "@x/versioning";
import type { RolloutContext } from "./context.js";
import { expectations, settingsFor } from "./expectations.js";
import { type RolloutOptions, resolveOptions } from "./options.js";
import { rolloutKind } from "./stored.js";
import { newTally } from "./tally.js";
import { figuresOf } from "./view.js";

/** An id, a label or a branch, with or without `name@`; a number; or the version itself. */
export type RolloutVersion = string | number | Pick<Version, "id">;

/** A rollout that is not stored yet, and the sentences that explain it in its first event. */
export async function draft(
  context: RolloutContext,
  prompt: string,
  version: RolloutVersion,
  options: RolloutOptions,
): Promise<{ rollout: Rollout; why: string[] }> {
  const { label, settings: asked, ...given } = await resolveOptions(context, options);
  const { name } = await context.registry.info(prompt);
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
  const set = (await context.registry.setsOf(name)).find((each) => memberOf(each, name)?.to === wanted.id) ?? [];
  const beside = set.flatMap((each) =>
    each.name === name ? [] : { name: each.name, baseline: each.from, candidate: each.to },
  );
  // A run on one model says nothing of what a version costs on another.
  const isMoving = wanted.prompt.servedBy !== current.prompt.servedBy;
  const proof = isMoving ? undefined : await context.findProof(name, current.id, wanted.id);
  const settings = settingsFor(asked, proof?.result);
  const notes = expectations(settings, proof?.result).map(({ sentence }) => sentence);
  const createdAt = context.now();
  const baseline = { version: current.id, number: current.number };
  const candidate = { version: wanted.id, number: wanted.number };
  const rollout: Rollout = {
    id: await freeId(context, [name, candidate.version, createdAt]),
    name,
    label,
    ...(beside.length > 0 && { beside }),
    state: "proposed",
    settings,
    ...(proof && { run: proof.id }),
    ...given,
    createdAt,
    ...figuresOf({ settings, baseline, candidate }, newTally(settings)),
    confidence: 1 - 2 * settings.alpha,
    history: [],
    dropped: 0,
    unassigned: 0,
    events: [],
  };
  return {
    rollout,
    why: [
      ...beside.map((each) => `"${each.name}" is of the same set, and goes with it.`),
      ...(given.reason ? [given.reason] : []),
      ...notes,
    ],
  };
}

function refOf(name: string, version: RolloutVersion) {
  if (typeof version === "string") return version.startsWith(`${name}@`) ? version : `${name}@${version}`;
  if (typeof version === "number") return { name, number: version };
  if (typeof version?.id === "string") return { name, id: version.id };
  throw new WhetstoneError("INVALID_ARGUMENT", "A rollout needs a version.", {
    place: { field: "version" },
    hint: "Give its id, number or label.",
  });
}

/** The id seeds the assignment, so each rollout splits the users anew. */
async function freeId({ store }: RolloutContext, seed: readonly unknown[]): Promise<string> {
  for (let attempt = 0; ; attempt++) {
    const id = hashOf([...seed, attempt]).slice(0, 16);
    if (!(await store.documents.get(rolloutKind, id))) return id;
  }
}

export async function baselineOf(
  context: RolloutContext,
  { name, label }: Pick<Rollout, "name" | "label">,
): Promise<Version> {
  const everSet = (await context.registry.history(name, label)).length > 0;
  return context.registry.get(everSet ? { name, label } : { name });
}

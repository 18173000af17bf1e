import { type Move, WhetstoneError } from "@x/core";
import type { Context } from "./context.js";
import { checkName, shortId } from "./names.js";
import { labelled, notFound, resolveId, targetOf } from "./resolve.js";
import { moveWithSet, pastLeftSets } from "./sets.js";

export interface LabelOptions {
  /** The id that the label must point at now, or null if it must not exist. Otherwise the call fails with CONFLICT. */
  readonly expected?: string | null;
  readonly reason?: string;
  readonly author?: string;
}

export interface RollbackOptions extends Omit<LabelOptions, "expected"> {
  /** "production" unless given. */
  readonly label?: string;
  /** The id to go back to. Absent, it is where the label was before. */
  readonly to?: string;
  /** The id that the label must point at now. Otherwise the call fails with CONFLICT. */
  readonly expected?: string;
  /** Returns the move without making it. */
  readonly dryRun?: boolean;
}

/** Points a label at a version, or removes it where `version` is null. */
export async function moveLabel(
  context: Context,
  given: string,
  label: string,
  version: { readonly id: string } | null,
  { expected, reason, author }: LabelOptions = {},
): Promise<Move> {
  const { store, clock } = context;
  const name = checkName(given);
  const ref = labelled(label);
  const to = version ? (await resolveId(store, name, version.id)).id : undefined;
  const wanted = typeof expected === "string" ? (await resolveId(store, name, expected)).id : undefined;
  for (;;) {
    const from = await targetOf(store, name, ref);
    if (expected !== undefined && from !== wanted) throw conflict(name, label, from, wanted);
    if (from === undefined && to === undefined) throw await notFound(store, name, `label "${label}"`);
    const move = { name, ...ref, from, to, at: clock(), reason, author };
    if (from === to || (await moveWithSet(context, move))) return move;
  }
}

export async function rollback(
  context: Context,
  given: string,
  { label = "production", to: versionId, expected, dryRun, reason, author }: RollbackOptions = {},
): Promise<Move> {
  const { store, clock } = context;
  const name = checkName(given);
  const ref = labelled(label);
  const moves = await store.moves(name, ref);
  if (!moves[0]) throw await notFound(store, name, `label "${label}"`);
  const from = moves[0].to;
  const wanted = expected === undefined ? from : (await resolveId(store, name, expected)).id;
  if (from !== wanted) throw conflict(name, label, from, wanted);
  const earlier = trailOf(moves).findLast((id) => id !== from);
  const to =
    versionId === undefined
      ? earlier && (await pastLeftSets(context, { name, ...ref, from }, earlier))
      : (await resolveId(store, name, versionId)).id;
  if (to === undefined) {
    throw new WhetstoneError("NOT_FOUND", `The label "${label}" of "${name}" has no earlier version to go back to.`, {
      hint: "To move it anyway, promote the version that you want.",
    });
  }
  const move: Move = { name, ...ref, from, to, at: clock(), reason, author, rollback: true };
  // No retry: two people who answer one incident at once mean one step back, not two.
  if (dryRun || from === to || (await moveWithSet(context, move))) return move;
  throw conflict(name, label, await targetOf(store, name, ref), from);
}

/** Where a label has been, oldest first, without the stays that were rolled back. */
function trailOf(newestFirst: readonly Move[]): string[] {
  const trail: string[] = [];
  for (const { from, to, rollback } of newestFirst.toReversed()) {
    if (to === undefined) continue;
    if (rollback) {
      const earlier = trail.lastIndexOf(to);
      if (earlier >= 0) trail.length = earlier;
      else if (from !== undefined) trail.pop();
    }
    if (trail.at(-1) !== to) trail.push(to);
  }
  return trail;
}

function conflict(name: string, label: string, actual?: string, expected?: string): WhetstoneError {
  const state = (id?: string) => (id === undefined ? "absent" : `at ${shortId(id)}`);
  const problem = `The label "${label}" of "${name}" is ${state(actual)}; it was expected to be ${state(expected)}.`;
  return new WhetstoneError("CONFLICT", problem, { hint: "Nothing was moved. Read its history and try again." });
}

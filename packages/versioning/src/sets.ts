// Versions of several prompts that were proven together. A label reaches and leaves them all at one stroke.
import { documentsOf, hashOf, type Move, WhetstoneError } from "@x/core";
import type { Context } from "./context.js";

/** One prompt of a set: the id of the version that it was proven against, and that of its new one. */
export interface SetMember {
  readonly name: string;
  readonly from: string;
  readonly to: string;
}

export type PromptSet = readonly SetMember[];

/** A set is stored once for each member, and listed under that name. */
export const setKind = "prompt-set";

export async function recordSet({ documents, clock }: Context, members: PromptSet): Promise<void> {
  const body = members.filter(({ from, to }) => from !== to);
  if (body.length < 2) return;
  const at = Math.floor(clock());
  await documents.write(body.map(({ name }) => ({ kind: setKind, id: hashOf([name, body]), group: name, at, body })));
}

/** The newest first. A member that was deleted is left out. */
export async function setsOf({ documents, store }: Context, name: string): Promise<PromptSet[]> {
  const sets: PromptSet[] = [];
  for await (const { body } of documentsOf<PromptSet>(documents, { kind: setKind, group: name })) {
    const versions = await Promise.all(body.map((member) => store.versions(member.name, { idPrefix: member.to })));
    sets.push(body.filter((_, at) => versions[at]?.length));
  }
  return sets;
}

export const memberOf = (set: PromptSet, name: string) => set.find((member) => member.name === name);

/** The sets that led to a version, one after the other, the latest first. */
function setsBehind(sets: readonly PromptSet[], name: string, id?: string): PromptSet[] {
  const set = sets.find((each) => id !== undefined && memberOf(each, name)?.to === id);
  return set ? [set, ...setsBehind(sets, name, memberOf(set, name)?.from)] : [];
}

/** Where a rollback leads that would end at `to`. If the others have left that version's set meanwhile, it goes on past it. */
export async function pastLeftSets(
  context: Context,
  { name, ref, from }: Pick<Move, "name" | "ref" | "from">,
  to: string,
): Promise<string> {
  let target = to;
  for (const set of setsBehind(await setsOf(context, name), name, to)) {
    const before = memberOf(set, name)?.from ?? target;
    const hasLeft = await Promise.all(
      set.map(async (each) => each.name !== name && (await labelOf(context, each.name, ref)) === each.from),
    );
    if (before === from || !hasLeft.includes(true)) break;
    target = before;
  }
  return target;
}

async function labelOf({ store }: Context, name: string, label: string): Promise<string | undefined> {
  return (await store.refs(name)).find(({ kind, ref }) => kind === "label" && ref === label)?.id;
}

/** Makes a label's move, and with it those of the other prompts of a set that it enters or leaves. */
export async function moveWithSet(context: Context, move: Move): Promise<boolean> {
  const sets = move.to === undefined ? [] : await setsOf(context, move.name);
  const others = sets.length === 0 ? [] : await movesBeside(context, sets, move);
  return others.length === 0 ? context.store.move(move) : context.store.moveAll([move, ...others]);
}

async function movesBeside(context: Context, sets: readonly PromptSet[], move: Move): Promise<Move[]> {
  const behind = setsBehind(sets, move.name, move.from);
  const steps = behind.findIndex((set) => memberOf(set, move.name)?.from === move.to) + 1;
  const left = behind.slice(0, steps || Number(move.rollback ?? 0));
  const [entered = []] = steps > 0 ? [] : setsBehind(sets, move.name, move.to);
  const moves: Move[] = [];
  for (const name of new Set([...left, entered].flat().map((member) => member.name))) {
    if (name === move.name) continue;
    const from = await labelOf(context, name, move.ref);
    let to = left.reduce((id, set) => (memberOf(set, name)?.to === id ? memberOf(set, name)?.from : id), from);
    const member = memberOf(entered, name);
    if (member && to !== member.to) {
      const earlier = setsBehind(await setsOf(context, name), name, member.to).map((set) => memberOf(set, name)?.from);
      if (to === undefined || earlier.includes(to)) to = member.to;
      else if (!move.rollback) throw movedOn(move, name);
    }
    if (to === from) continue;
    // Until now it was served without the label. A rollback needs the label to have been there.
    const baseline = from === undefined && move.from !== undefined ? member?.from : undefined;
    if (baseline)
      moves.push({ ...move, name, from, to: baseline, reason: "The baseline, to roll back to", rollback: undefined });
    // A step into a set is a step forward, which a later rollback must be able to undo.
    moves.push({ ...move, name, from: baseline ?? from, to, rollback: to === member?.to ? undefined : move.rollback });
  }
  return moves;
}

function movedOn({ name, ref }: Move, other: string): WhetstoneError {
  return new WhetstoneError(
    "CONFLICT",
    `This version of "${name}" was proven together with one of "${other}", whose label "${ref}" has moved elsewhere since.`,
    { hint: `Nothing was moved. Improve them together again, or first roll "${other}" back.` },
  );
}

// A reviewer's seat holds a pair from when it is handed out until it is judged, so that no two reviewers get the same.
import { type BlindChoice, hashOf, limits, type StoredDocument, WhetstoneError } from "@x/core";
import type { Head, Input, JudgingContext, Pair, State } from "./stored.js";
import { allOf, changeHead, changeOf, kinds, placeOf, stateOf } from "./stored.js";
import { isWaiting } from "./view.js";

export interface Reviewer {
  /** Kept with each judgment. Erasing the user of this id removes it. */
  readonly reviewer: string;
  /** Tells apart people who go by one name, as those do who share a key. */
  readonly seat?: string;
}

const heldMs = 10 * 60_000;
const choices: readonly string[] = ["left", "right", "equal", "skip"] satisfies BlindChoice[];

function seatOf({ secret }: Head, { reviewer, seat }: Reviewer): string {
  if (typeof reviewer === "string" && reviewer.length <= limits.nameLength && /^[^\p{Cc}\p{Cs}]+$/u.test(reviewer))
    return hashOf([secret, seat ?? reviewer]).slice(0, 16);
  throw new WhetstoneError("INVALID_ARGUMENT", "A reviewer's name must be one short line of text.", {
    place: { field: "reviewer" },
  });
}

/** The pairs that this reviewer may be given: their own first, then those that nobody holds. */
export function openTo({ now }: JudgingContext, { head, pairs }: State, who: Reviewer): StoredDocument<Pair>[] {
  const [own, waiting] = [seatOf(head, who), pairs.filter(({ body }) => isWaiting(body))];
  return [
    ...waiting.filter(({ body }) => body.seat?.id === own),
    ...waiting.filter(({ body: { seat } }) => seat?.id !== own && (seat?.until ?? 0) <= now()),
  ];
}

/** False if somebody else was quicker. */
export function hold(context: JudgingContext, head: Head, { body, revision }: StoredDocument<Pair>, who: Reviewer) {
  const seat = { id: seatOf(head, who), until: context.now() + heldMs };
  return context.store.documents.write([
    changeOf(kinds.pair, head.id, { ...body, seat, judged: undefined }, revision),
    placeOf(kinds.reviewer, head.id, body),
  ]);
}

export async function release(context: JudgingContext, id: string, who: Reviewer): Promise<void> {
  const { head, pairs } = await stateOf(context, id);
  const held = pairs.filter(({ body }) => isWaiting(body) && body.seat?.id === seatOf(head, who));
  await context.store.documents.write(
    held.map(({ body, revision }) => changeOf(kinds.pair, id, { ...body, seat: undefined }, revision)),
  );
}

export function lastJudgedBy({ head, pairs }: State, who: Reviewer): StoredDocument<Pair> | undefined {
  const seat = seatOf(head, who);
  const own = pairs.filter(({ body }) => !head.isSealed && body.judged && body.seat?.id === seat);
  return own.sort((a, b) => (a.body.judged?.at ?? 0) - (b.body.judged?.at ?? 0)).at(-1);
}

export async function undo(context: JudgingContext, id: string, who: Reviewer): Promise<void> {
  const state = await stateOf(context, id);
  const last = lastJudgedBy(state, who);
  if (!last || !(await hold(context, state.head, last, who)))
    throw new WhetstoneError("CONFLICT", "You have no judgment to take back.");
}

export async function give(
  context: JudgingContext,
  id: string,
  { pair: number, choice, ...who }: Reviewer & { readonly pair: number; readonly choice: BlindChoice },
): Promise<void> {
  if (!choices.includes(choice)) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      `A choice is left, right, equal or skip, not ${JSON.stringify(choice)}.`,
    );
  }
  for (;;) {
    const { head, pairs } = await stateOf(context, id);
    const stored = pairs.find(({ body }) => body.number === number);
    if (!stored || !isWaiting(stored.body) || stored.body.seat?.id !== seatOf(head, who)) {
      throw new WhetstoneError(
        "CONFLICT",
        "This pair has been judged already, went to another reviewer, or was erased.",
      );
    }
    if (head.isUncounted) await countLook(context, id);
    const { body, revision } = stored;
    const changes = [
      changeOf(kinds.pair, id, { ...body, judged: { choice, at: context.now() } }, revision),
      { ...placeOf(kinds.reviewer, id, body), user: who.reviewer, body: who.reviewer },
    ];
    if (await context.store.documents.write(changes)) return;
  }
}

/** A test that nobody judged has shown nothing, so it costs no look. */
async function countLook(context: JudgingContext, id: string): Promise<void> {
  const held = [...(await allOf<Input>(context, kinds.input, id)), ...(await allOf<Pair>(context, kinds.pair, id))];
  const look = await context.store.looks.record({
    key: hashOf([kinds.test, id]),
    rows: held.map(({ body }) => body.key),
  });
  await changeHead(context, id, { look, isUncounted: undefined });
}

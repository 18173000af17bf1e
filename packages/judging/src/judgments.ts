import type { BlindSide, Judgment } from "@x/core";
import type { Head, JudgingContext, Owners } from "./stored.js";
import { allOf, kinds, type State, stateOf } from "./stored.js";
import { blinded, preferredIn, viewOf } from "./view.js";

/** A judgment with what is needed to learn from it. */
export interface Lesson extends Judgment, Pick<Owners, "user" | "feedback"> {
  /** The key of the input's row. */
  readonly key: string;
  /** The preferred answer and who gave it, unless that is no whole answer. */
  readonly best?: BlindSide & { readonly text: string };
}

async function lessonsIn(context: JudgingContext, { head, pairs }: State): Promise<Lesson[]> {
  const reviewers = new Map(
    (await allOf<string>(context, kinds.reviewer, head.id)).map((each) => [each.id, each.body]),
  );
  return pairs.flatMap(({ id: pairId, body: pair }) => {
    const { key, user, feedback, judged, answers } = pair;
    const preferred = preferredIn(head, pair);
    const answer = preferred && answers?.[preferred];
    const best = answer?.text && !answer.isPartial && preferred ? { ...head[preferred], text: answer.text } : undefined;
    const reviewer = reviewers.get(pairId);
    return judged ? { ...blinded(head, pair), ...judged, preferred, reviewer, key, user, feedback, best } : [];
  });
}

/** What people chose in all of a prompt's tests, the newest test first. */
export async function lessonsOf(context: JudgingContext, name: string): Promise<Lesson[]> {
  const tests = (await allOf<Head>(context, kinds.test, name.normalize("NFC"))).filter(({ body }) => !body.judgedBy);
  return (await Promise.all(tests.map(async ({ id }) => lessonsIn(context, await stateOf(context, id))))).flat();
}

export async function judgmentsIn(context: JudgingContext, id: string): Promise<Judgment[]> {
  const state = await stateOf(context, id);
  const isOpen = viewOf(state).state === "open";
  return (await lessonsIn(context, state)).map(({ number, input, left, right, choice, preferred, reviewer, at }) => ({
    ...{ number, input, left, right, choice, reviewer, at },
    preferred: isOpen ? undefined : preferred,
  }));
}

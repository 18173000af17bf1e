import type { BlindSide, Judgment } from "@x/core";
import type { Head, JudgingContext, Owners } from "./stored.js";
import { allOf, kinds, stateOf } from "./stored.js";
import { blinded, preferredIn, viewOf } from "./view.js";

/** A judgment with what is needed to learn from it. */
export interface Lesson extends Judgment, Pick<Owners, "user" | "feedback"> {
  /** The key of the input's row. */
  readonly key: string;
  /** The preferred answer and who gave it, unless that is no whole answer. */
  readonly best?: BlindSide & { readonly text: string };
}

export async function lessonsIn(context: JudgingContext, id: string): Promise<Lesson[]> {
  const { head, pairs } = await stateOf(context, id);
  const reviewers = new Map((await allOf<string>(context, kinds.reviewer, id)).map((each) => [each.id, each.body]));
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
  return (await Promise.all(tests.map(({ id }) => lessonsIn(context, id)))).flat();
}

export async function judgmentsIn(context: JudgingContext, id: string): Promise<Judgment[]> {
  const isOpen = viewOf(await stateOf(context, id)).state === "open";
  return (await lessonsIn(context, id)).map(({ number, input, left, right, choice, preferred, reviewer, at }) => ({
    ...{ number, input, left, right, choice, reviewer, at },
    preferred: isOpen ? undefined : preferred,
  }));
}

import { type DocumentChange, type FeedbackRecord, hashOf, inPages, pagesOf } from "@x/core";
import { isScreeningNote } from "@x/feedback";
import type { RolloutContext } from "./context.js";
import type { Running } from "./stored.js";
import type { Judgement } from "./unit.js";
import { type UserBody, userKind, usersByKey } from "./users.js";

type Given = Judgement & Pick<FeedbackRecord, "user">;

/**
 * Reads the feedback on some users' requests. Somebody who judges other people's answers counts for the first of those
 * people only, so that nobody weighs much more than any other user. The host's own reviewers count for all.
 */
export async function readJudgements(
  context: RolloutContext,
  { rollout, progress }: Running,
  users: readonly UserBody[],
) {
  const trustedUsers = await context.trustedUsers();
  const feedback = await feedbackOn(
    context,
    users.flatMap(({ requests }) => requests.map(({ id }) => id)),
  );
  const givenTo = ({ requests }: UserBody) => requests.flatMap(({ id }) => feedback.get(id) ?? []);
  const strangersTo = (asker: UserBody) =>
    givenTo(asker).flatMap(({ user }) =>
      user === undefined || user === asker.user || trustedUsers.includes(user) ? [] : user,
    );
  const keyOf = (stranger: string) => hashOf([rollout.id, "judges", stranger]).slice(0, 32);
  const counted = new Set((await usersByKey(context, users.flatMap(strangersTo).map(keyOf))).keys());
  const changes: DocumentChange[] = [];

  /** The feedback that counts on each of a user's requests: their own first, and then the newest first. */
  function judgementsOf(asker: UserBody): (executionId: string) => Judgement[] {
    const strangers = new Set(strangersTo(asker));
    const spent = new Set([...strangers].filter((user) => counted.has(keyOf(user))));
    for (const user of strangers) {
      if (spent.has(user)) continue;
      counted.add(keyOf(user));
      changes.push({ kind: userKind, id: keyOf(user), group: rollout.id, at: rollout.createdAt, user, body: { user } });
    }
    if (spent.size > 0) progress.passedOver = (progress.passedOver ?? 0) + spent.size;
    return (id) =>
      (feedback.get(id) ?? [])
        .filter(({ user = "" }) => !spent.has(user))
        .sort((a, b) => Number(strangers.has(a.user ?? "")) - Number(strangers.has(b.user ?? "")));
  }
  /** `changes` must be saved with the scores. */
  return { judgementsOf, changes };
}

async function feedbackOn({ store, counted }: RolloutContext, ids: readonly string[]): Promise<Map<string, Given[]>> {
  const found = new Map<string, Given[]>();
  for (const executionIds of inPages(ids)) {
    for await (const page of pagesOf<FeedbackRecord>((page) => store.feedback.feedback({ executionIds, ...page }))) {
      for (const { executionId = "", at, type, score, user } of await counted(
        page.filter((each) => !isScreeningNote(each)),
      )) {
        const list = found.get(executionId) ?? [];
        list.push({ at, type, score, user });
        found.set(executionId, list);
      }
    }
  }
  return found;
}

import { type DocumentChange, type FeedbackRecord, type ReviewItem, WhetstoneError } from "@x/core";
import type { RecordsContext } from "../feedback/rows.js";
import { type HandledMark, handledKind, marksOf, type ReviewMark, reviewKind, rulingIn, subjectOf } from "./marks.js";

export interface Review {
  readonly target: ReviewItem["target"];
  /** `dismiss` makes no row, and `remove` takes away the one that there is. */
  readonly verdict: "correct" | "approve" | "dismiss" | "remove";
  /** The `at` of the item, or of your own last review of it. If another reviewer has given it a row since, this fails with CONFLICT. */
  readonly seen?: number;
  /** The right answer, with `correct`. */
  readonly correction?: string;
  /** The reviewer has read the row, and clears it to be sent to other users as an example. */
  readonly shareable?: boolean;
  readonly reviewer?: string;
}

export async function addReview(context: RecordsContext, review: Review): Promise<FeedbackRecord | undefined> {
  const { target, verdict, correction, shareable, reviewer, seen } = review;
  if ((verdict === "correct") !== (correction !== undefined)) {
    const problem = 'The verdict "correct" needs a correction, and no other takes one.';
    throw new WhetstoneError("INVALID_ARGUMENT", problem, { place: { field: "correction" } });
  }
  const { complaint, execution } = await find(context, target);
  const subject = complaint ? subjectOf(complaint) : execution?.id;
  const { name, version } = complaint?.name ? complaint : (execution ?? {});
  if (!subject || !name) {
    throw new WhetstoneError("NOT_FOUND", "This answer is not in the store.", { hint: "It may have been erased." });
  }
  if (verdict === "approve" && !(complaint?.output ?? execution?.output)?.trim()) {
    throw new WhetstoneError("INVALID_ARGUMENT", "There is no answer to approve.", { hint: "Write the right one." });
  }

  // An answer's latest feedback makes its row, whatever the clocks of those who sent the rest.
  const [latest] = (await context.records.list({ executionIds: [subject], limit: 1 })).items;
  const before = (await marksOf(context, handledKind, [subject])).get(subject);
  const ruling = rulingIn(before);
  if (seen !== undefined && ruling && ruling.at > seen) {
    const theirs = latest?.at === ruling.at ? latest.correction : undefined;
    throw new WhetstoneError("CONFLICT", "Another reviewer has handled this answer meanwhile, so nothing was saved.", {
      hint: theirs && `They corrected it to: ${theirs.slice(0, 500)}`,
    });
  }
  const at = Math.max(context.now(), ...[complaint, execution, latest, before].map((each) => (each?.at ?? 0) + 1));
  const user = complaint?.user ?? execution?.user;
  const given =
    verdict === "dismiss" || verdict === "remove"
      ? undefined
      : await context.records.addFeedback({
          type: verdict === "approve" ? "USER_POSITIVE" : "USER_NEGATIVE",
          executionId: subject,
          name,
          version,
          at,
          correction,
          // It may copy the user's words, so it is erased with them.
          user,
          input: complaint?.input,
          output: complaint?.output,
          // The user's own rating stands in satisfaction.
          score: complaint?.score ?? (complaint?.type === "USER_NEGATIVE" ? 0 : undefined),
          metadata: reviewer === undefined ? undefined : { reviewer },
        });
  const source = given ?? complaint;
  const mark = { group: name, at, user, sources: source && [source.id] };
  const body: HandledMark = verdict === "dismiss" ? { verdict, ruling } : { verdict };
  const changes: DocumentChange[] = [{ ...mark, kind: handledKind, id: subject, body }];
  if (given)
    changes.push({
      ...mark,
      kind: reviewKind,
      id: given.id,
      body: { type: given.type, shareable } satisfies ReviewMark,
    });
  await context.store.documents.write(changes);
  return given;
}

async function find({ records, store }: RecordsContext, target: Review["target"]) {
  if ("feedbackId" in target) {
    const [complaint] = await records.find([target.feedbackId]);
    return { complaint, execution: complaint?.execution };
  }
  const [execution] = await store.feedback.executions({ ids: [target.executionId], limit: 1 });
  return { execution };
}

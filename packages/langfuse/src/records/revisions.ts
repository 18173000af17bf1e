import { type ExecutionRecord, type FeedbackRecord, hashOf, limits, pagesOf } from "@x/core";
import type { FeedbackInput } from "@x/feedback";
import type { LangfuseContext } from "../context.js";
import type { Score } from "./trace.js";

type Revision = Omit<FeedbackRecord, "checksum">;

export function* chunks<T>(items: readonly T[], size: number = limits.pageRecords): Generator<T[]> {
  for (let at = 0; at < items.length; at += size) yield items.slice(at, at + size);
}

const short = (value: unknown) => hashOf(value).slice(0, 24);
const familyOf = (id: string) => id.slice(0, id.lastIndexOf(":"));
const saying = ({ type, score, comment, correction }: Score["feedback"]) => hashOf([type, score, comment, correction]);

/**
 * The feedback to store for these scores. A record never changes, so an updated score becomes a later one, and the
 * latest is what rates an execution. The ids of one score's records differ only in their last part.
 */
export async function revisionsOf(
  { store }: LangfuseContext,
  matched: readonly (readonly [Score, ExecutionRecord])[],
): Promise<FeedbackInput[]> {
  /** The newest first. */
  const families = new Map<string, Revision[]>();
  for (const executionIds of chunks([...new Set(matched.map(([, { id }]) => id))])) {
    for await (const page of pagesOf<FeedbackRecord>((page) => store.feedback.feedback({ executionIds, ...page }))) {
      for (const record of page)
        families.set(familyOf(record.id), [...(families.get(familyOf(record.id)) ?? []), record]);
    }
  }
  return matched.flatMap(([{ scoreId, eventId, feedback }, { id: executionId, name, version }]) => {
    const family = `langfuse:${short([executionId, scoreId])}`;
    const earlier = families.get(family) ?? [];
    const [newest] = earlier;
    const id = `${family}:${short(eventId ?? [newest?.id, saying(feedback)])}`;
    const isRepeat = eventId === undefined && newest && saying(newest) === saying(feedback);
    if (isRepeat || earlier.some((each) => each.id === id)) return [];
    // An event has a time of its own. Any other update may carry that of the score that it replaces.
    const isOrdered = eventId !== undefined && !earlier.some((each) => each.at === feedback.at);
    const at = isOrdered || !newest ? feedback.at : Math.max(feedback.at, newest.at + 1);
    const revision = { ...feedback, id, at, executionId, name, version };
    families.set(family, newest && at < newest.at ? [...earlier, revision] : [revision, ...earlier]);
    return revision;
  });
}

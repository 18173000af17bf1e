import type { Page, ReviewItem } from "@x/core";
import type { RecordsContext } from "../feedback/rows.js";
import { handledKind, marksOf, subjectOf } from "./marks.js";

export interface QueueOptions {
  readonly name?: string;
  /** Answers with no feedback, in place of those with feedback of a failure. */
  readonly unrated?: boolean;
  /** Of those, only the last week's calls that ended in an error. */
  readonly errors?: boolean;
  readonly cursor?: string;
}

const limit = 100;
const mostPages = 30;

/** The newest answers that wait. One call reads only so far, so a page may be empty and still have a `next`. */
export async function reviewQueue(context: RecordsContext, options: QueueOptions): Promise<Page<ReviewItem>> {
  let { cursor } = options;
  for (let pages = 1; ; pages++) {
    const { items, next } = await (options.unrated || options.errors ? unrated : flagged)(context, {
      ...options,
      cursor,
    });
    const handled = await marksOf(context, handledKind, [...new Set(items.map(({ subject }) => subject))]);
    const seen = new Set<string>();
    const waiting = items.filter(
      ({ subject, at, input }) =>
        (options.errors || Object.keys(input).length > 0) &&
        at > (handled.get(subject)?.at ?? -1) &&
        !seen.has(subject) &&
        seen.add(subject),
    );
    cursor = next;
    if (waiting.length > 0 || !cursor || pages === mostPages) return { items: waiting, next };
  }
}

async function flagged({ records }: RecordsContext, { name: only, cursor }: QueueOptions): Promise<Page<ReviewItem>> {
  const page = await records.list({ name: only, cursor, limit });
  const items = page.items.flatMap((entry) => {
    const { id, at, type, comment, correction, execution } = entry;
    const name = entry.name ?? execution?.name;
    // A correction with no execution is a row for good: a review would add a second, and not replace it.
    if (type === "USER_POSITIVE" || !name || (correction !== undefined && !entry.executionId)) return [];
    const [input, output] = [entry.input ?? execution?.input ?? {}, entry.output ?? execution?.output];
    const said = { type, comment, correction, error: execution?.error };
    return { subject: subjectOf(entry), target: { feedbackId: id }, name, at, input, output, ...said };
  });
  return { items, next: page.next };
}

async function unrated(
  { records, now }: RecordsContext,
  { name, cursor, errors }: QueueOptions,
): Promise<Page<ReviewItem>> {
  const since = errors ? Math.max(0, Math.floor(now()) - 7 * 86_400_000) : undefined;
  const page = await records.executions({ name, since, cursor, limit });
  const open = new Set(page.items.flatMap(({ id, success }) => (errors && success ? [] : id)));
  for (let more = open.size > 0; more; ) {
    const { items, next } = await records.list({ executionIds: [...open], limit });
    for (const { executionId = "" } of items) open.delete(executionId);
    more = next !== undefined && open.size > 0;
  }
  const items = page.items
    .filter(({ id }) => open.has(id))
    .map(({ id, name, at, input = {}, output, error }) => {
      return { subject: id, target: { executionId: id }, name, at, input, output, error };
    });
  return { items, next: page.next };
}

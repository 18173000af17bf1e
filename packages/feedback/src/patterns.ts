import type { FeedbackFilter, FeedbackStore, FeedbackType } from "@x/core";
import { type FeedbackEntry, feedbackPages, type Windowed, withExecutions } from "./read.js";
import { isFailure } from "./types.js";

export interface PatternOptions extends FeedbackFilter, Windowed {
  /** Default: 3. */
  readonly minCount?: number;
  /** Default: 20. */
  readonly limit?: number;
  /** How many `feedbackIds` a pattern has. Default: 3. */
  readonly samples?: number;
}

export interface FailurePattern {
  readonly type: FeedbackType;
  /** What the failures have in common; empty for those that say nothing about themselves. */
  readonly pattern: string;
  readonly count: number;
  readonly meanSeverity: number;
  readonly firstAt: number;
  readonly lastAt: number;
  /** The newest first. */
  readonly feedbackIds: readonly string[];
}

export interface FailurePatterns {
  readonly failures: number;
  /** The most frequent first. Their counts are exact. */
  readonly patterns: FailurePattern[];
  /** No pattern with a count above this was missed. It is 0 unless there were over 10,000 different ones. */
  readonly completeAbove: number;
}

const counters = 10_000;
const patternLength = 160;

type Counter = { -readonly [Field in keyof FailurePattern]: FailurePattern[Field] };

/** Misra and Gries's count of frequent items, whose memory does not grow with the number of records. */
export async function findPatterns(store: FeedbackStore, options: PatternOptions): Promise<FailurePatterns> {
  const { minCount = 3, limit = 20, samples = 3, ...filter } = options;
  const tally = new Map<string, number>();
  const found = new Map<string, Counter>();
  let failures = 0;
  let completeAbove = 0;
  await eachFailure(store, filter, (key, entry) => {
    failures++;
    const seen = tally.get(key);
    if (seen !== undefined || tally.size < counters) {
      tally.set(seen === undefined ? copyOf(key) : key, (seen ?? 0) + 1);
      // After an overflow the second pass gathers the details, and most gathered here would soon be garbage.
      if (completeAbove === 0) count(found, key, entry, samples);
      return;
    }
    completeAbove++;
    found.clear();
    for (const [other, times] of tally) {
      if (times === 1) tally.delete(other);
      else tally.set(other, times - 1);
    }
  });
  if (completeAbove > 0)
    await eachFailure(store, filter, (key, entry) => tally.has(key) && count(found, key, entry, samples));
  const patterns = [...found.values()].filter((each) => each.count >= minCount).sort((a, b) => b.count - a.count);
  return { failures, patterns: patterns.slice(0, limit), completeAbove };
}

/** A slice of a string keeps the whole of it in memory, and a comment may be long. */
const copyOf = (text: string): string => JSON.parse(JSON.stringify(text));

function count(
  found: Map<string, Counter>,
  key: string,
  { id, at, type, severity }: FeedbackEntry,
  samples: number,
): void {
  let counter = found.get(key);
  if (!counter) {
    const own = copyOf(key);
    const pattern = own.slice(type.length + 1);
    counter = { type, pattern, count: 0, meanSeverity: 0, firstAt: at, lastAt: at, feedbackIds: [] };
    found.set(own, counter);
  }
  counter.meanSeverity += (severity - counter.meanSeverity) / ++counter.count;
  counter.firstAt = at;
  if (counter.feedbackIds.length < samples) counter.feedbackIds = [...counter.feedbackIds, id];
}

async function eachFailure(
  store: FeedbackStore,
  filter: FeedbackFilter,
  visit: (key: string, entry: FeedbackEntry) => unknown,
): Promise<void> {
  for await (const page of feedbackPages(store, filter)) {
    const failures = page.filter(isFailure);
    const silent = failures.filter(({ comment }) => !comment?.trim());
    const entries = new Map((await withExecutions(store, silent)).map((entry) => [entry.id, entry]));
    for (const record of failures) visit(`${record.type} ${patternOf(entries.get(record.id) ?? record)}`, record);
  }
}

/** The comment or the error without its particulars; failing those, which answer was corrected to which. */
function patternOf({ comment, correction, output, execution }: FeedbackEntry): string {
  const reason = comment?.trim() || execution?.error;
  if (reason) {
    const general = plain(reason, 4 * patternLength)
      .replace(/(?<![\p{L}\p{N}])(?:"[^"]*"|'[^']*'|`[^`]*`|“[^”]*”|‘[^’]*’)/gu, '"…"')
      .replace(/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\p{N}+(?:[.,]\p{N}+)*/gu, "#")
      .replace(/[.!?。]+$/u, "");
    return general.slice(0, patternLength);
  }
  if (correction === undefined) return "";
  const half = patternLength / 2;
  return `${plain(output ?? execution?.output ?? "?", half)} → ${plain(correction, half)}`;
}

function plain(text: string, length: number): string {
  return text.trim().slice(0, length).normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
}

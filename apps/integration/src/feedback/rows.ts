import type { Store } from "@x/core";
import {
  answerColumn,
  asText,
  complaintColumns,
  hashOf,
  type ImprovementDecision,
  mapConcurrent,
  optionalVariables,
  variablesOf,
} from "@x/core";
import type { Collector, FeedbackEntry } from "@x/feedback";
import { feedbackIdOf } from "@x/feedback";
import { createDetector } from "@x/injection";
import type { Records } from "@x/runs";
import type { Version } from "@x/versioning";
import type { Config } from "../config/schema.js";
import type { Settings } from "../config/settings.js";
import { marksOf, reviewKind } from "../review/marks.js";
import { datasetOf } from "./dataset.js";

export interface RecordsContext {
  readonly store: Pick<Store, "documents" | "feedback">;
  readonly records: Collector;
  readonly settings: Settings;
  now(): number;
}

/** Holds a hash of who supplied a row. As the run's group it keeps a person on one side of the split. */
export const authorColumn = "whetstone_author";

export interface FeedbackRows {
  readonly rows: Records;
  readonly counts: NonNullable<ImprovementDecision["rows"]>;
}

/** A prompt's recent corrections, approvals and complaints, less the injections and what any one user gave beyond their share. */
export async function feedbackRows(
  context: RecordsContext,
  { name, prompt }: Version,
  window?: number,
): Promise<FeedbackRows> {
  const { improvement: config, screening } = context.settings.current;
  const since = Math.max(0, Math.floor(context.now() - config.windowDays * 86_400_000));
  const shape = { variables: variablesOf(prompt), optional: optionalVariables(prompt), expected: answerColumn };
  const { rows: all, incomplete } = await datasetOf(context, { name, since, window, ...shape });

  // Serving's threshold may have been raised to let more users through, which is no reason to learn from them.
  const detector = createDetector({
    threshold: Math.min(screening.threshold, 0.5),
    customPatterns: screening.patterns,
  });
  // As a chunk, since no honest row gives orders to the model that will read it as an example.
  const isClean = (row: Record<string, unknown>) =>
    [...shape.variables, answerColumn, ...Object.values(complaintColumns)]
      .flatMap((column) => textsIn(row[column]))
      .every((text) => !detector.detect(text, { source: "chunk" }).isInjection);
  const verdicts = await mapConcurrent(all, 1, async (row) => isClean(row));
  const clean = all.filter((_, at) => verdicts[at]);

  const entries = new Map((await context.records.find(clean.map(feedbackIdOf))).map((entry) => [entry.id, entry]));
  const reviews = await marksOf(context, reviewKind, [...entries.keys()]);
  const authorOf = authors(config);
  const signed = clean.flatMap((row) => {
    const entry = entries.get(feedbackIdOf(row));
    const author = entry && authorOf(entry, reviews.has(entry.id));
    return author ? { ...row, [authorColumn]: author } : [];
  });
  const fair = withinShare(signed, config);
  const rows = fair.slice(0, config.maxRows);
  const counts = {
    used: rows.length,
    injections: all.length - clean.length,
    overUserShare: clean.length - fair.length,
    incomplete,
    overLimit: fair.length - rows.length,
  };
  return { rows, counts };
}

/** Each text of a value on its own, since JSON would hide line breaks behind escapes, and then all together. */
function textsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [asText(value ?? "")];
  return [...Object.entries(value).flat().flatMap(textsIn), asText(value)];
}

/**
 * Names who a row counts for: whoever gave the feedback, or whoever asked if that was a trusted reviewer. Everyone
 * without an id counts as one, except in rows from the review queue. A row that would tie a person to a second
 * author gets none.
 */
function authors({ trustedUsers, trustAnonymous }: Config["improvement"]) {
  const tied = new Map<string, string>();
  return ({ id, user, execution }: FeedbackEntry, reviewed: boolean): string | undefined => {
    const people = [user, execution?.user].filter((each) => each !== undefined && !trustedUsers.includes(each));
    const [first] = people;
    if (first === undefined)
      return hashOf(user !== undefined || reviewed || trustAnonymous ? ["row", id] : ["anonymous"]);
    if (people.some((person) => (tied.get(person as string) ?? first) !== first)) return undefined;
    for (const person of people) tied.set(person as string, first);
    return hashOf(["user", first]);
  };
}

/** Keeps each author's newest rows: one at least, and no more than their share of all that the run will get. */
function withinShare(rows: Records, { maxUserShare, maxRows }: Config["improvement"]): Records {
  const counts = new Map<unknown, number>();
  const ranks = rows.map(({ [authorColumn]: author }) => {
    counts.set(author, (counts.get(author) ?? 0) + 1);
    return counts.get(author) ?? 0;
  });
  for (let most = maxRows; ; ) {
    const total = [...counts.values()].reduce((sum, count) => sum + Math.min(count, most), 0);
    const allowed = Math.max(1, Math.floor(maxUserShare * Math.min(total, maxRows)));
    if (allowed >= most) return rows.filter((_, at) => (ranks[at] ?? 0) <= most);
    most = allowed;
  }
}

export function leftOutWarnings({
  injections,
  overUserShare,
  incomplete,
  overLimit,
}: FeedbackRows["counts"]): string[] {
  const causes = [
    [injections, "as prompt injections"],
    [overUserShare, "as more than one user may supply"],
    [incomplete, "for want of an input or an answer"],
    [overLimit, "as older than the newest improvement.maxRows"],
  ] as const;
  return causes.filter(([count]) => count > 0).map(([count, why]) => `Feedback rows left out ${why}: ${count}.`);
}

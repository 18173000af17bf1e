import type { Store } from "@x/core";
import { type AnswerCache, type Prompt, type Variables, WhetstoneError } from "@x/core";
import type { Table } from "@x/evaluator";
import type { Collector } from "@x/feedback";
import { type FeedbackEntry, feedbackColumn, feedbackIdOf, restoreRow } from "@x/feedback";
import { heldIn, missingExamples } from "./held-examples.js";

export interface UsedFeedbackContext {
  readonly store: Pick<Store, "answers" | "feedback">;
  readonly records: Pick<Collector, "find">;
}

/** The feedback that one run draws on. Its cached answers are tagged with all of it, and deleted with any of it. */
export interface UsedFeedback {
  readonly answers: AnswerCache;
  readonly ids: ReadonlySet<string>;
  /** Adds feedback by its ids. */
  involve(ids: readonly string[]): Promise<void>;
  admitPrompts(prompts: readonly Prompt[]): Promise<void>;
  /** @param storing The rows may end up in a version, so those whose feedback is gone are left out. */
  admitTable(table: Table, storing?: boolean): Promise<Table>;
  feedbackOf(columns: Variables): FeedbackEntry | undefined;
}

export function trackFeedback({ store, records }: UsedFeedbackContext, warn: (warning: string) => void): UsedFeedback {
  const ids = new Set<string>();
  const entries = new Map<string, FeedbackEntry>();
  const admitted = new Set<Prompt>();
  let answers = store.answers;

  async function involve(more: readonly string[]): Promise<void> {
    const before = ids.size;
    for (const id of more) ids.add(id);
    if (ids.size > before) answers = await store.feedback.answersFor([...ids]);
  }

  return {
    answers: { get: (key) => answers.get(key), set: (key, response) => answers.set(key, response) },
    ids,
    involve,
    feedbackOf: (columns) => entries.get(feedbackIdOf(columns)),
    async admitPrompts(prompts) {
      for (const prompt of prompts) {
        if (admitted.has(prompt)) continue;
        admitted.add(prompt);
        const { held, missing } = heldIn(prompt);
        if (missing > 0) warn(missingExamples(missing));
        await involve(held.map(({ feedbackId }) => feedbackId));
      }
    },
    async admitTable(table, storing = false) {
      if (!table.columns.includes(feedbackColumn)) return table;
      const named = table.records.flatMap(({ values }) => feedbackIdOf(values) || []);
      for (const entry of await records.find(named)) entries.set(entry.id, entry);
      const known = named.filter((id) => entries.has(id));
      const rows = table.records.flatMap(({ values, place }) => {
        const entry = entries.get(feedbackIdOf(values));
        if (entry) return { values: restoreRow(values, entry), place };
        return storing && feedbackIdOf(values) ? [] : { values, place };
      });
      const gone = `The feedback of ${named.length - known.length} rows was deleted or is not in this store`;
      if (rows.length === 0) {
        throw new WhetstoneError("NOT_FOUND", `${gone}.`, {
          place: { file: table.file },
          hint: `Use the store that they were exported from, or remove the column "${feedbackColumn}" to use them as rows of your own, which can become examples and cannot be erased.`,
        });
      }
      if (known.length < named.length) warn(`${gone}, so ${storing ? "they are left out" : "no answer is cached"}.`);
      await involve(storing ? known : named);
      return { ...table, records: rows };
    },
  };
}

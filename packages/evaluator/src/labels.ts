import { complaintIn } from "@x/core";
import type { Row } from "./row.js";
import { normalizeAnswer } from "./scorers/normalize.js";
import { wordsOf } from "./scorers/words.js";

const mostLabels = 200;
const longestLabel = 80;

/**
 * The labels of a labelling task, the most frequent first, or `undefined` for any other task. Answers are labels when
 * they are short and few of them occur only once, which is the Good-Turing sign that new rows will bring no new ones.
 */
export function labelsOf(all: readonly Row[]): string[] | undefined {
  const counts = new Map<string, { label: string; count: number }>();
  const rows = all.filter(({ expected, columns }) => expected !== undefined || complaintIn(columns) === undefined);
  for (const { expected } of rows) {
    if (expected === undefined || expected.length > longestLabel || /^[[{]/.test(expected)) return undefined;
    const entry = counts.get(normalizeAnswer(expected)) ?? { label: expected, count: 0 };
    entry.count++;
    counts.set(normalizeAnswer(expected), entry);
    if (counts.size > mostLabels) return undefined;
  }
  const entries = [...counts.values()].sort((a, b) => b.count - a.count);
  const seenOnce = entries.filter((entry) => entry.count === 1).length;
  const quantities = entries.length > 10 && entries.every((entry) => Number.isFinite(Number(entry.label)));
  if (entries.length < 2 || seenOnce > 0.25 * rows.length || quantities) return undefined;
  return entries.map((entry) => entry.label);
}

/** Whether many of the answers are sentences, which can be right in more than one wording. */
export function holdsProse(rows: readonly Row[]): boolean {
  const sample = rows.slice(0, 1000).flatMap(({ expected }) => expected?.slice(0, 200) ?? []);
  const sentences = sample.filter((answer) => !/^(?:[[{]|```)/.test(answer) && wordsOf(answer).length >= 6);
  return sentences.length > 0.25 * sample.length;
}

import { labelsOf } from "../labels.js";
import type { RowResult } from "../row-result.js";
import { normalizeAnswer } from "../scorers/normalize.js";
import { isScored } from "./units.js";

export interface Confusion {
  /** The most frequent first. */
  readonly labels: readonly string[];
  /** `counts[i][j]` rows expected label i and got label j. One further column counts the answers that are no label. */
  readonly counts: readonly (readonly number[])[];
}

/** `undefined` unless the rows' answers are labels. An answer with a full score counts as its row's label; a failed row is left out. */
export function confusionOf(all: readonly RowResult[]): Confusion | undefined {
  const results = all.filter(isScored);
  const labels = labelsOf(results.map((result) => result.row));
  if (!labels) return undefined;
  const positions = new Map(labels.map((label, at) => [normalizeAnswer(label), at]));
  const positionOf = (text = "") => positions.get(normalizeAnswer(text)) ?? labels.length;
  const counts = labels.map(() => new Array<number>(labels.length + 1).fill(0));
  for (const { row, output, score } of results) {
    const expected = positionOf(row.expected);
    const answered = score === 1 ? expected : positionOf(output);
    const line = counts[expected];
    if (line) line[answered] = (line[answered] ?? 0) + 1;
  }
  return { labels, counts };
}

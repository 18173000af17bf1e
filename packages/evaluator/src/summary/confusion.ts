import { labelsOf } from "../labels.js";
import type { RowResult } from "../row-result.js";
import { answersOf } from "../row-result.js";
import { normalizeAnswer } from "../scorers/normalize.js";
import { isScored } from "./units.js";

export interface Confusion {
  /** The most frequent first. */
  readonly labels: readonly string[];
  /** `counts[i][j]` rows expected label i and got label j. One further column counts the answers that are no label. */
  readonly counts: readonly (readonly number[])[];
}

/** `undefined` unless the rows' answers are labels. A row with no score is left out. */
export function confusionOf(results: readonly RowResult[]): Confusion | undefined {
  const { labels, answers } = labelledAnswers(results) ?? {};
  if (!labels || !answers) return undefined;
  const counts = labels.map(() => new Array<number>(labels.length + 1).fill(0));
  for (const { expected, answered } of answers) {
    const line = counts[expected];
    if (line) line[answered] = (line[answered] ?? 0) + 1;
  }
  return { labels, counts };
}

/** Each answer with the positions of the label that it should be and the one that it is. `labels.length` is no label. */
export function labelledAnswers(all: readonly RowResult[]) {
  const results = all.filter((result) => isScored(result) && result.row.expected !== undefined);
  const labels = labelsOf(results.map((result) => result.row));
  if (!labels) return undefined;
  // A scorer that takes "B" from a reply also takes the label "(B)" for it.
  const keyOf = (text: string) => normalizeAnswer(text).replace(/^\((.)\)$/, "$1");
  const positions = new Map(labels.map((label, at) => [keyOf(label), at]));
  const none = labels.length;
  const known = new Map<string, number>();
  function positionOf(text = ""): number {
    const position = known.get(text) ?? positions.get(keyOf(text));
    if (position !== undefined) known.set(text, position);
    return position ?? none;
  }
  const answers = answersOf(results).map(({ row, output, answer, score }) => {
    const expected = positionOf(row.expected);
    return { row, expected, answered: score === 1 && answer === undefined ? expected : positionOf(answer ?? output) };
  });
  return { labels, answers };
}

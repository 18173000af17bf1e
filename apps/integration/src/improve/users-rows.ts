import type { Store } from "@x/core";
import { counted, hashOf, percent } from "@x/core";
import type { PlainBaselines, Row } from "@x/evaluator";
import type { Settings } from "../config/settings.js";
import { marksOf, type ReviewMark, reviewKind } from "../review/marks.js";
import type { DataRun } from "../run.js";

export interface SharingContext {
  readonly store: Pick<Store, "documents">;
  readonly settings: Settings;
}

/** Marks the rows that came from feedback with who wrote them, and with whether others may see them as examples. */
export async function markUsersRows(
  context: SharingContext,
  run: DataRun,
  name: string | undefined,
  rows: Row[],
): Promise<Row[]> {
  const entries = rows.map((row) => run.feedback.feedbackOf(row.columns));
  const ids = entries.flatMap((entry) => entry?.id ?? []);
  if (ids.length === 0) return rows;
  const { shareFeedback } = (await context.settings.read()).improvement;
  const isAllowed = shareFeedback.some((each) => each.normalize("NFC") === name?.normalize("NFC"));
  const reviews = await marksOf(context, reviewKind, ids);
  return rows.map((row, at) => {
    const entry = entries[at];
    if (!entry) return row;
    const shareable = isAllowed || (reviews.get(entry.id)?.body as ReviewMark | undefined)?.shareable === true;
    return { ...row, fromUser: { id: hashOf(entry.execution?.user ?? entry.user ?? [entry.id]), shareable } };
  });
}

/** What the search had to do without, and how to allow it. */
export function unsharedWarning(name: string, train: readonly Row[], baselines?: PlainBaselines): string | undefined {
  const unshared = train.filter(({ fromUser }) => fromUser && !fromUser.shareable).length;
  if (unshared === 0) return undefined;
  const offer = baselines
    ? `Examples may gain more: copying the nearest row's label scores ${percent(baselines.nearestNeighbour.score)} here.`
    : "Examples often gain more than new wording does.";
  return `Users wrote ${counted(unshared, "training row")}, which taught the search but could not become examples, since other users would be sent them. ${offer} To allow them, add ${JSON.stringify(name)} to the setting improvement.shareFeedback, or clear single rows in the dashboard's review queue.`;
}

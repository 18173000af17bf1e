import type { StoredDocument, TrendStep } from "@x/core";
import { documentsOf } from "@x/core";
import type { RecordsContext } from "../feedback/rows.js";
import { type ReviewMark, reviewKind } from "./marks.js";

export interface TrendOptions {
  readonly name?: string;
  readonly since: number;
  readonly stepMs: number;
  readonly steps: number;
}

/** Counted in the database. Reviews are taken out, or a day of reviewing would look like a day of complaints. */
export async function feedbackTrend(context: RecordsContext, options: TrendOptions): Promise<TrendStep[]> {
  const { name, since, stepMs, steps } = options;
  // Read first: a review is marked after its feedback is stored, so each of these is among the counts.
  const marks: StoredDocument<ReviewMark>[] = [];
  for await (const mark of documentsOf<ReviewMark>(context.store.documents, {
    kind: reviewKind,
    group: name?.normalize("NFC"),
  })) {
    if (mark.at < since) break;
    marks.push(mark);
  }
  const trend = [];
  for (let at = since; trend.length < steps; at += stepMs) {
    const { byType } = await context.records.stats({ name, since: at, until: at + stepMs });
    trend.push({ at, byType: { ...byType }, reviews: 0 });
  }
  for (const { at, body } of marks) {
    const step = trend[Math.floor((at - since) / stepMs)];
    if (!step) continue;
    step.reviews++;
    step.byType[body.type]--;
  }
  return trend;
}

import { limits, type StoredDocument, type TrendStep } from "@x/core";
import type { Context } from "../context.js";
import { type ReviewMark, reviewKind } from "./marks.js";

export interface TrendOptions {
  readonly name?: string;
  readonly since: number;
  readonly stepMs: number;
  readonly steps: number;
}

/** Counted in the database. Reviews are taken out, or a day of reviewing would look like a day of complaints. */
export async function feedbackTrend({ records, store }: Context, options: TrendOptions): Promise<TrendStep[]> {
  const { name, since, stepMs, steps } = options;
  // Read first: a review is marked after its feedback is stored, so each of these is among the counts.
  const marks: StoredDocument<ReviewMark>[] = [];
  for (let more = true; more; ) {
    const query = { kind: reviewKind, group: name?.normalize("NFC"), limit: limits.pageRecords, after: marks.at(-1) };
    const page = await store.documents.list<ReviewMark>(query);
    marks.push(...page);
    more = page.length === query.limit && page.every(({ at }) => at >= since);
  }
  const trend = [];
  for (let at = since; trend.length < steps; at += stepMs) {
    const { byType } = await records.stats({ name, since: at, until: at + stepMs });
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

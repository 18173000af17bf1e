import type { FeedbackFilter, FeedbackStore, FeedbackType } from "@x/core";
import { type FeedbackEntry, feedbackPages, withExecutions } from "./read.js";
import { feedbackTypes } from "./types.js";

/** Ratios and severities are `null` where there is too little feedback to have them. */
export interface FeedbackStats {
  readonly total: number;
  readonly byType: Readonly<Record<FeedbackType, number>>;
  readonly positiveRatio: number | null;
  /** The share of the nine other types. */
  readonly negativeRatio: number | null;
  readonly meanSeverity: number | null;
  /** The sample standard deviation. */
  readonly severityDeviation: number | null;
}

export async function feedbackStats(store: FeedbackStore, filter: FeedbackFilter): Promise<FeedbackStats> {
  const byType = Object.fromEntries(feedbackTypes.map((type) => [type, 0])) as Record<FeedbackType, number>;
  let [total, sum, squares] = [0, 0, 0];
  for (const tally of await store.tally(filter)) {
    byType[tally.type] = tally.count;
    total += tally.count;
    sum += tally.severitySum;
    squares += tally.severitySquares;
  }
  const spread = squares - (sum * sum) / total;
  const mean = (amount: number) => (total === 0 ? null : amount / total);
  return {
    total,
    byType,
    positiveRatio: mean(byType.USER_POSITIVE),
    negativeRatio: mean(total - byType.USER_POSITIVE),
    meanSeverity: mean(sum),
    // Equal severities leave a rounding error here, which is no spread.
    severityDeviation: total < 2 ? null : spread <= squares * 1e-9 ? 0 : Math.sqrt(spread / (total - 1)),
  };
}

export interface OutlierOptions extends FeedbackFilter {
  /** How many standard deviations from the mean severity. Default: 3. */
  readonly z?: number;
  /** Default: 50. */
  readonly limit?: number;
}

export interface Outliers {
  readonly total: number;
  /** The furthest out first. */
  readonly outliers: (FeedbackEntry & { readonly z: number })[];
}

export async function findOutliers(store: FeedbackStore, options: OutlierOptions): Promise<Outliers> {
  const { z: threshold = 3, limit = 50, ...filter } = options;
  const { meanSeverity, severityDeviation } = await feedbackStats(store, filter);
  if (meanSeverity === null || !severityDeviation) return { total: 0, outliers: [] };
  const zOf = ({ severity }: FeedbackEntry) => (severity - meanSeverity) / severityDeviation;
  let total = 0;
  let furthest: FeedbackEntry[] = [];
  for await (const page of feedbackPages(store, filter)) {
    const found = page.filter((record) => Math.abs(zOf(record)) > threshold);
    total += found.length;
    furthest = [...furthest, ...found].sort((a, b) => Math.abs(zOf(b)) - Math.abs(zOf(a))).slice(0, limit);
  }
  return { total, outliers: (await withExecutions(store, furthest)).map((entry) => ({ ...entry, z: zOf(entry) })) };
}

import type { FeedbackRecord, FeedbackStore, RecordFilter } from "@x/core";
import { type Interval, mean, meanInterval, sum, wilsonInterval } from "@x/stats";
import { verified } from "./checksum.js";
import { feedbackPages, pages } from "./read.js";
import { isFailure, isScreeningNote } from "./types.js";

export interface PerformanceOptions extends RecordFilter {
  /** How many of each version's latest executions to measure. Default: 1,000. */
  readonly window?: number;
}

/** One version over its window. What no execution in the window reported is `null`. */
export interface VersionPerformance {
  readonly name: string;
  readonly version: string;
  readonly executions: number;
  /** Those that their caller stopped. One that has no feedback is left out of `success`. */
  readonly stopped: number;
  /** The share of executions that gave a usable answer and have no feedback of a failure, with its 95% interval. */
  readonly success: { readonly rate: number; readonly interval: Interval };
  /** The mean of each rated execution's latest rating: a `score`, else 1 for `USER_POSITIVE` and 0 for `USER_NEGATIVE`. */
  readonly satisfaction: { readonly mean: number; readonly interval: Interval; readonly rated: number } | null;
  /** In US dollars, over the `priced` executions. */
  readonly cost: { readonly total: number; readonly mean: number; readonly priced: number } | null;
  readonly latencyMs: {
    readonly mean: number;
    readonly p50: number;
    readonly p95: number;
    readonly p99: number;
  } | null;
}

export interface UnderperformerOptions extends PerformanceOptions {
  /** Default: 0.8. */
  readonly minSuccess?: number;
  /** Absent, satisfaction is not judged. */
  readonly minSatisfaction?: number;
  /** Fewer executions than this are not judged, nor fewer ratings. Default: 30. */
  readonly minExecutions?: number;
}

export async function measureVersions(
  store: FeedbackStore,
  { window = 1000, ...filter }: PerformanceOptions,
): Promise<VersionPerformance[]> {
  const measured: VersionPerformance[] = [];
  for (const version of await store.executedVersions(filter)) {
    const performance = await measure(store, { ...filter, ...version }, window);
    if (performance) measured.push(performance);
  }
  return measured.sort((a, b) => (`${a.name}\0${a.version}` < `${b.name}\0${b.version}` ? -1 : 1));
}

/** The versions whose whole interval lies below a threshold, the least successful first. */
export async function findUnderperformers(
  store: FeedbackStore,
  { minSuccess = 0.8, minSatisfaction = 0, minExecutions = 30, ...options }: UnderperformerOptions,
): Promise<VersionPerformance[]> {
  const below = (count: number, [, upper]: Interval, least: number) => count >= minExecutions && upper < least;
  return (await measureVersions(store, options))
    .filter(
      ({ executions, success, satisfaction }) =>
        below(executions, success.interval, minSuccess) ||
        (satisfaction && below(satisfaction.rated, satisfaction.interval, minSatisfaction)),
    )
    .sort((a, b) => a.success.rate - b.success.rate);
}

async function measure(
  store: FeedbackStore,
  filter: RecordFilter & { name: string; version: string },
  window: number,
): Promise<VersionPerformance | undefined> {
  let [executions, stops, decided, successes] = [0, 0, 0, 0];
  const [ratings, costs, latencies]: [number[], number[], number[]] = [[], [], []];
  for await (const page of pages((page) => store.executions({ ...filter, ...page }), window)) {
    const judged = await judgements(
      store,
      verified(page).map(({ id }) => id),
    );
    for (const { id, success, stopped, cost, latencyMs } of page) {
      const { failed, rating } = judged.get(id) ?? {};
      executions++;
      if (stopped) stops++;
      if (!stopped || judged.has(id)) {
        decided++;
        if (success && !failed) successes++;
      }
      if (rating !== undefined) ratings.push(rating);
      if (cost !== undefined) costs.push(cost);
      if (latencyMs !== undefined) latencies.push(latencyMs);
    }
  }
  if (executions === 0) return undefined;
  latencies.sort((a, b) => a - b);
  // The nearest rank, so that each percentile is a time that some request took.
  const rank = (percent: number) => latencies[Math.ceil((percent * latencies.length) / 100) - 1] as number;
  return {
    name: filter.name,
    version: filter.version,
    executions,
    stopped: stops,
    success:
      decided > 0
        ? { rate: successes / decided, interval: wilsonInterval(successes, decided) }
        : { rate: 1, interval: [0, 1] },
    satisfaction: ratings.length
      ? { mean: mean(ratings), interval: meanInterval(ratings), rated: ratings.length }
      : null,
    cost: costs.length ? { total: sum(costs), mean: mean(costs), priced: costs.length } : null,
    latencyMs: latencies.length ? { mean: mean(latencies), p50: rank(50), p95: rank(95), p99: rank(99) } : null,
  };
}

/** However much feedback an execution has, it counts once. */
async function judgements(store: FeedbackStore, executionIds: string[]) {
  const judged = new Map<string | undefined, { failed?: boolean; rating?: number }>();
  for await (const page of feedbackPages(store, { executionIds })) {
    for (const record of page.filter((each) => !isScreeningNote(each))) {
      const { failed, rating } = judged.get(record.executionId) ?? {};
      judged.set(record.executionId, { failed: failed || isFailure(record), rating: rating ?? ratingOf(record) });
    }
  }
  return judged;
}

function ratingOf({ score, type }: FeedbackRecord): number | undefined {
  return score ?? (type === "USER_POSITIVE" ? 1 : type === "USER_NEGATIVE" ? 0 : undefined);
}

import type { Metric } from "prom-client";
import type { Family } from "./families.js";

export interface Series {
  /** In the order of the family's labels. */
  labels: string[];
  /** For a histogram, the sum of its observations. */
  value: number;
  /** For a histogram, the observations in each bucket alone, and last those above every bound. */
  counts?: number[];
}

/**
 * The numbers of one family. They are kept here, not in prom-client's classes, because its histograms cannot be set
 * from a snapshot and its keys confuse label values that hold commas and colons.
 */
export type SeriesMap = Map<string, Series>;

export const keyOf = (labels: readonly string[]) => JSON.stringify(labels);

export function addTo(all: SeriesMap, { buckets }: Family, labels: string[], value: number): void {
  const key = keyOf(labels);
  const series = all.get(key) ?? { labels, value: 0, ...(buckets && { counts: [0, ...buckets.map(() => 0)] }) };
  all.set(key, series);
  series.value += value;
  if (!buckets || !series.counts) return;
  const at = buckets.filter((bound) => bound < value).length;
  series.counts[at] = (series.counts[at] ?? 0) + 1;
}

/** What a prom-client registry asks for at each scrape. */
export function collector(family: Family, name: string, read: () => Iterable<Series>, reset: () => void): Metric {
  const { type, help } = family;
  const aggregator = type === "gauge" ? "average" : "sum";
  const metric = {
    name,
    type,
    help,
    aggregator,
    reset,
    // An OpenMetrics registry renames counters in place, hence `metric.name`.
    get: async () => ({ name: metric.name, type, help, aggregator, values: [...read()].flatMap(samplesOf) }),
  };

  function samplesOf({ labels: values, value, counts }: Series): object[] {
    const labels = Object.fromEntries(family.labels.map((label, at) => [label, values[at]]));
    if (!counts) return [{ labels, value }];
    let total = 0;
    const buckets = counts.map((count, at) => {
      total += count;
      return { metricName: `${name}_bucket`, labels: { ...labels, le: family.buckets?.[at] ?? "+Inf" }, value: total };
    });
    return [
      ...buckets,
      { metricName: `${name}_sum`, labels, value },
      { metricName: `${name}_count`, labels, value: total },
    ];
  }
  return metric as unknown as Metric;
}

import { type Clock, WhetstoneError } from "@x/core";
import { Registry, type RegistryContentType } from "prom-client";
import { checkAmounts } from "./check.js";
import { type Family, type FamilyName, families } from "./families.js";
import { labelBounds, overflow } from "./label-bounds.js";
import { createRecorder, type Recorder } from "./recorder.js";
import { addTo, collector, keyOf, type Series, type SeriesMap } from "./series.js";
import { type MetricsSnapshot, parseSnapshot } from "./snapshot.js";
import { type AlertOptions, createWindows } from "./windows.js";

export interface MetricsOptions {
  /** Default: a new one. */
  readonly registry?: Registry<RegistryContentType>;
  /** Default: `whetstone_`. */
  readonly prefix?: string;
  /** The most prompt names, and the most model names, that get series of their own. Default: 200. */
  readonly maxLabelValues?: number;
  /** For alerts and the success ratio. Default: five minutes. */
  readonly windowMs?: number;
  readonly alerts?: AlertOptions;
  readonly clock?: Clock;
}

export interface Metrics extends Recorder {
  /** `registry.metrics()` is the text to serve, and `registry.contentType` its type. */
  readonly registry: Registry<RegistryContentType>;
  /** Replaces the thresholds and the callback. */
  setAlerts(alerts: AlertOptions): void;
  /** Resolves the alerts whose events have left the window. Every scrape does this too. */
  checkAlerts(): void;
  snapshot(): MetricsSnapshot;
  /** Replaces all that was recorded with what the snapshot holds. */
  restore(snapshot: unknown): void;
}

export function createMetrics(options: MetricsOptions = {}): Metrics {
  const { registry = new Registry(), prefix = "whetstone_", maxLabelValues = 200 } = options;
  const { windowMs = 300_000, alerts = {}, clock = Date.now } = options;
  checkAmounts({ maxLabelValues, windowMs }, 1);
  checkPrefix(prefix, registry);
  const windows = createWindows(windowMs, clock);
  windows.configure(alerts);
  let bounds = labelBounds(maxLabelValues);
  const kept = {} as Record<FamilyName, { family: Family; all: SeriesMap }>;
  for (const family of families) kept[family.name] = { family, all: new Map() };

  function add(name: FamilyName, labels: string[], value = 1): void {
    addTo(kept[name].all, kept[name].family, labels, value);
  }

  function admit(label: string, value: string): string {
    const admitted = bounds.admit(label, value);
    if (admitted === overflow) add("label_overflows_total", [label]);
    return admitted;
  }

  function read(name: FamilyName): Iterable<Series> {
    if (name === "alerts_firing") {
      windows.judgeAll();
      return [...windows.all].flatMap(([prompt, { firing }]) =>
        firing.map((alert) => ({ labels: [prompt, alert], value: 1 })),
      );
    }
    if (name !== "performance_success_ratio") return kept[name].all.values();
    return [...windows.all].flatMap(([prompt, window]) => {
      const { executions, failures } = windows.tally(window);
      return executions === 0 ? [] : [{ labels: [prompt], value: (executions - failures) / executions }];
    });
  }

  function restore(given: unknown): void {
    const snapshot = parseSnapshot(given);
    bounds = labelBounds(maxLabelValues);
    for (const { family, all } of Object.values(kept)) {
      all.clear();
      for (const series of snapshot.series[family.name] ?? []) {
        // The bound may be lower than when the snapshot was made; series past it are summed.
        const labels = family.labels.map((label, at) => bounds.admit(label, series.labels[at] ?? ""));
        const known = all.get(keyOf(labels));
        const counts = series.counts?.map((count, at) => count + (known?.counts?.[at] ?? 0));
        all.set(keyOf(labels), { labels, value: series.value + (known?.value ?? 0), ...(counts && { counts }) });
      }
    }
    windows.all.clear();
    for (const window of snapshot.windows) {
      const prompt = bounds.admit("prompt", window.prompt);
      const { slices = [], firing = [] } = windows.all.get(prompt) ?? {};
      windows.all.set(prompt, {
        slices: [...slices, ...window.slices].sort((a, b) => a.start - b.start),
        firing: [...new Set([...firing, ...window.firing])],
        ratings: window.ratings,
      });
    }
  }

  for (const family of families) {
    const reset = () => (family.type === "gauge" ? windows.all : kept[family.name].all).clear();
    registry.registerMetric(collector(family, prefix + family.name, () => read(family.name), reset));
  }
  return {
    ...createRecorder({ admit, add, count: windows.count, rate: windows.rate, announce: windows.announce }),
    registry,
    setAlerts(next) {
      windows.configure(next);
      windows.judgeAll();
    },
    checkAlerts: windows.judgeAll,
    snapshot() {
      const used = Object.values(kept).filter(({ all }) => all.size > 0);
      return structuredClone({
        format: 1,
        series: Object.fromEntries(used.map(({ family, all }) => [family.name, [...all.values()]])),
        windows: [...windows.all].map(([prompt, window]) => ({ prompt, ...window })),
      });
    },
    restore,
  };
}

function checkPrefix(prefix: string, registry: Registry<RegistryContentType>): void {
  const place = { field: "prefix" };
  if (!/^([a-z_][a-z\d_]*)?$/i.test(prefix)) {
    throw new WhetstoneError("INVALID_ARGUMENT", `${JSON.stringify(prefix)} cannot begin a metric's name.`, {
      place,
      hint: "Use letters, digits and underscores, as in myapp_.",
    });
  }
  const taken = families.find(({ name }) => registry.getSingleMetric(prefix + name));
  if (taken) {
    throw new WhetstoneError("CONFLICT", `The registry already has ${prefix}${taken.name}.`, {
      place,
      hint: "Share one createMetrics() result, or give this one another prefix.",
    });
  }
}

export { createMetrics, type Metrics, type MetricsOptions } from "./create-metrics.js";
export type { MetricsSnapshot } from "./snapshot.js";
export type { Alert, AlertOptions } from "./windows.js";

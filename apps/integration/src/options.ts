import type { Clock, Random, Store } from "@x/core";
import type { Redact } from "@x/feedback";
import type { Metrics } from "@x/metrics";
import type { CatalogOptions } from "@x/models";
import type { ConfigInput } from "./config/schema.js";

export interface WhetstoneOptions extends CatalogOptions {
  /** A SQLite path, or a store that you opened and will close. Default: `WHETSTONE_DB`, else `.whetstone/whetstone.db`. */
  readonly db?: string | Store;
  /** Model calls under way at once. Default: 8. */
  readonly concurrency?: number;
  readonly retries?: number;
  /** For one attempt at a model call. */
  readonly timeoutMs?: number;
  readonly clock?: Clock;
  /** Where the ids of records and runs come from, for tests that repeat them. Default: the system's secure source. */
  readonly random?: Random;
  /** From `createMetrics()`. Fed from commits, improve runs, model calls, executions and feedback. */
  readonly metrics?: Metrics;
  /** Sees every text of feedback and executions before it is stored, and returns what to store. */
  readonly redact?: Redact;
  /** This process's defaults for serving, rollouts and self-improvement. What `configure` stored comes first. */
  readonly config?: ConfigInput;
}

/** The store that is used when no `db` is given. */
export function storeLocation(env: Readonly<Record<string, string | undefined>>): string {
  return env.WHETSTONE_DB || ".whetstone/whetstone.db";
}

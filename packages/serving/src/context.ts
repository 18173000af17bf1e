import type { Clock, Gap, LiveRollout, Store } from "@x/core";
import type { Collector, Redact } from "@x/feedback";
import type { CallSettings, ModelCatalog, PriceTable } from "@x/models";
import type { Registry } from "@x/versioning";
import type { ServingConfig } from "./config.js";

/** A configuration that may change while prompts are served. */
export interface ServingSettings {
  /** As of the last `read`. */
  readonly current: ServingConfig;
  /** Why the last `read` kept the configuration from before it. */
  readonly fault?: { readonly of: "store" | "config"; readonly problem: string };
  /** Never fails: where the configuration cannot be read, the last good one stays. */
  read(): Promise<ServingConfig>;
}

/** All that serving uses of its host. */
export interface ServingContext {
  readonly store: Pick<Store, "prompts" | "feedback" | "addAtExit" | "diagnose"> & Partial<Pick<Store, "documents">>;
  /** Over `store.prompts`. */
  readonly registry: Registry;
  /** Over `store.feedback`. */
  readonly records: Pick<Collector, "addBatch">;
  readonly models: ModelCatalog;
  readonly calls: CallSettings;
  readonly prices?: PriceTable;
  readonly settings: ServingSettings;
  readonly clock: Clock;
  newId(): string;
  /** The redaction that `records` would apply now, for what is stored as the process ends. */
  knownRedact(): Redact | undefined;
  /** The running rollout of a prompt, with the ids of its versions. */
  liveRollout(name: string): Promise<LiveRollout | undefined>;
  /** Tells a rollout that records of it were dropped. A gap may be reported twice under its id. */
  reportGaps(gaps: readonly Gap[]): Promise<void>;
}

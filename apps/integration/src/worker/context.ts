import type { Store } from "@x/core";
import type { Metrics } from "@x/metrics";
import type { ModelCatalog } from "@x/models";
import type { Rollouts } from "@x/rollouts";
import type { RunKeeper } from "@x/runs";
import type { Serving } from "@x/serving";
import type { StoreTools } from "@x/store";
import type { Registry } from "@x/versioning";
import type { RecordsContext } from "../feedback/rows.js";

/** What a worker and self-improvement use. */
export interface WorkerContext extends RecordsContext {
  readonly store: Pick<Store, "documents" | "feedback" | "prompts"> & Partial<Pick<StoreTools, "clearCache">>;
  readonly registry: Pick<Registry, "get" | "info">;
  readonly models: Pick<ModelCatalog, "model">;
  readonly serving: Pick<Serving, "load">;
  readonly rollouts: Pick<Rollouts, "check" | "list" | "start" | "propose">;
  readonly runs: Pick<RunKeeper, "draft" | "enqueue" | "find" | "open" | "worker" | "removeStrayInput">;
  readonly metrics?: Metrics;
  onClose(work: () => Promise<void>): void;
}

import type { ImprovementDecision, Page } from "@x/core";
import { type ListOptions, listPage } from "@x/core";
import type { WorkerContext } from "./context.js";
import { consider, type ImprovementData, scanPrompts } from "./improvement/consider.js";
import { decisionKind } from "./improvement/state.js";
import { startWorker, type Worker, type WorkerOptions } from "./worker.js";

/** A worker performs the runs that these queue, and proposes or starts a rollout for a proven gain. */
export interface Improvements {
  /** Decides about every prompt in use, and queues a run for each underperformer. */
  scan(): Promise<ImprovementDecision[]>;
  /** Queues a run for one prompt, whatever its success rate and cooldown. The day's cap still holds. */
  start(name: string, options?: ImprovementData): Promise<ImprovementDecision>;
  /** The last 90 days' decisions, the newest first. */
  decisions(options?: ListOptions): Promise<Page<ImprovementDecision>>;
}

export interface WorkerMembers {
  /** Takes queued runs, checks rollouts and improves prompts in this process, until it is stopped. */
  startWorker(options?: WorkerOptions): Worker;
  readonly improvements: Improvements;
}

export function workerMembers(context: WorkerContext): WorkerMembers {
  return {
    startWorker: (options) => startWorker(context, options),
    improvements: {
      scan: () => scanPrompts(context),
      async start(name, options = {}) {
        await context.settings.read();
        return consider(context, (await context.registry.info(name)).name, options);
      },
      decisions: (options) => listPage(context.store.documents, decisionKind, options),
    },
  };
}

import { type ImprovementDecision, messageOf } from "@x/core";
import { beginCounters } from "../feed-metrics.js";
import type { WorkerContext } from "./context.js";
import { ratingsFollower } from "./follow-ratings.js";
import { concludeImprovements } from "./improvement/conclude.js";
import { scanPrompts } from "./improvement/consider.js";
import { applyRetention } from "./retention.js";

export interface WorkerEvent {
  readonly type: "run" | "rollout" | "improvement" | "warning";
  /** A sentence for a log. */
  readonly message: string;
}

/** What a worker does, whoever keeps the time. */
export function dutiesOf(context: WorkerContext, onEvent: (event: WorkerEvent) => void) {
  const followRatings = ratingsFollower(context);
  const announce = (decisions: readonly ImprovementDecision[]) => {
    for (const { name, action, reason } of decisions) {
      if (action !== "passed-over") onEvent({ type: "improvement", message: `${name}, ${action}: ${reason}` });
    }
  };
  const conclude = async () => announce(await concludeImprovements(context));

  return {
    conclude,
    async checkRollouts(): Promise<void> {
      await beginCounters(context);
      for (const { id, name, state, events, checkedAt } of await context.rollouts.check()) {
        if (state !== "running")
          onEvent({ type: "rollout", message: `Rollout ${id} of ${name}, ${state}: ${events.at(-1)?.message}` });
        for (const { at, type, message } of state === "running" ? events : []) {
          if (at !== checkedAt || type === "started" || type === "proposed") continue;
          onEvent({ type: "warning", message: `Rollout ${id} of ${name}: ${message}` });
        }
      }
      await followRatings();
    },
    async scan(): Promise<void> {
      await context.runs.removeStrayInput();
      await applyRetention(context);
      if ((await context.settings.read()).improvement.enabled) announce(await scanPrompts(context));
    },
    warn: (error: unknown) => onEvent({ type: "warning", message: messageOf(error) }),
  };
}

import { type ImprovementDecision, messageOf } from "@x/core";
import type { Context } from "../context.js";
import { checkRollouts } from "../rollout/check.js";
import { removeStrayInput } from "../runs/input.js";
import { openRuns } from "../runs/lapse.js";
import type { RunRecord } from "../runs/record.js";
import { ratingsFollower } from "./follow-ratings.js";
import { concludeImprovements } from "./improvement/conclude.js";
import { scanPrompts } from "./improvement/consider.js";
import { takeRun } from "./take-run.js";

export interface WorkerEvent {
  readonly type: "run" | "rollout" | "improvement" | "warning";
  /** A sentence for a log. */
  readonly message: string;
}

/** What a worker does, whoever keeps the time. */
export function dutiesOf(context: Context, onEvent: (event: WorkerEvent) => void) {
  const followRatings = ratingsFollower(context);
  let foreign = new Set<string>();
  const titleOf = ({ id, kind, name }: RunRecord) => `Run ${id} (${kind} ${name})`;
  const announce = (decisions: readonly ImprovementDecision[]) => {
    for (const { name, action, reason } of decisions) {
      if (action !== "passed-over") onEvent({ type: "improvement", message: `${name}, ${action}: ${reason}` });
    }
  };
  const conclude = async () => announce(await concludeImprovements(context));

  return {
    conclude,
    async checkRollouts(): Promise<void> {
      for (const { id, name, state, events, checkedAt } of await checkRollouts(context)) {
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
      await removeStrayInput(context);
      if ((await context.settings.read()).improvement.enabled) announce(await scanPrompts(context));
    },
    /** The queued runs that this worker may take, those of dead workers among them. */
    async waiting(): Promise<RunRecord[]> {
      const queued = (await openRuns(context)).filter(({ state }) => state === "queued");
      if (queued.length === 0) return [];
      const { id: own } = await context.model();
      const others = queued.filter(({ model }) => model !== own);
      for (const run of others.filter(({ id }) => !foreign.has(id))) {
        onEvent({
          type: "warning",
          message: `${titleOf(run)} waits for a worker with ${run.model}; this one has ${own}.`,
        });
      }
      foreign = new Set(others.map(({ id }) => id));
      return queued.filter(({ model }) => model === own);
    },
    async take(id: string, signal: AbortSignal, spreads: boolean): Promise<void> {
      const onStart = (run: RunRecord) => onEvent({ type: "run", message: `${titleOf(run)} has started.` });
      const run = await takeRun(context, id, { signal, spreads, onStart });
      if (!run) return;
      const state = run.state === "running" ? "has passed to another worker" : `is ${run.state}`;
      const more = run.result?.sentence ?? run.error?.message ?? "";
      onEvent({ type: "run", message: `${titleOf(run)} ${run.state === "failed" ? "failed" : state}. ${more}`.trim() });
      if (run.origin === "self-improvement") await conclude();
    },
    warn: (error: unknown) => onEvent({ type: "warning", message: messageOf(error) }),
  };
}

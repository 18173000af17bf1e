// Types alone: a program that passes no metrics never loads prom-client.

import type { ExecutionRecord, Store } from "@x/core";
import { messageOf } from "@x/core";
import { executionsJudgedBy, newRecords } from "@x/feedback";
import type { Metrics } from "@x/metrics";
import type { StoreObserver } from "./observed-store.js";

/** What was stored or paid for stands, even where it cannot be counted. */
export function feed(metrics: Metrics | undefined, record: (metrics: Metrics) => void): void {
  try {
    if (metrics) record(metrics);
  } catch (error) {
    process.emitWarning(`An event is missing from the metrics: ${messageOf(error)}`, "WhetstoneWarning");
  }
}

const begun = new WeakMap<Metrics, Set<string>>();

/** Has the counters of every stored prompt exist before their first event. */
export async function beginCounters({
  store,
  metrics,
}: {
  store: Pick<Store, "prompts">;
  metrics?: Metrics;
}): Promise<void> {
  if (!metrics) return;
  const known = begun.get(metrics) ?? new Set();
  begun.set(metrics, known);
  // Prompts that are idle must leave room in the bounded labels for those that have events.
  for (const prompt of await store.prompts.names())
    if (known.size < 100 && !known.has(prompt) && known.add(prompt)) feed(metrics, (to) => to.recordPrompt({ prompt }));
}

/** Counts commits, rollbacks and records at the store, where every way to make them meets. */
export function metricsObserver(store: Pick<Store, "prompts" | "feedback">, metrics: Metrics): StoreObserver {
  return {
    async addingVersion({ name, id }) {
      const isNew = (await store.prompts.versions(name, { idPrefix: id })).length === 0;
      return () =>
        feed(isNew ? metrics : undefined, (to) => {
          to.recordPrompt({ prompt: name });
          to.recordCommit({ prompt: name });
        });
    },
    moved({ name, rollback }) {
      if (rollback) feed(metrics, (to) => to.recordRollback({ prompt: name }));
    },
    async addingRecords(batch) {
      const { executions, feedback } = await newRecords(store.feedback, batch);
      return async (added) => {
        // The counts are lower where the same records were sent twice at once.
        const versionIn = (execution?: ExecutionRecord) =>
          execution?.rollout === undefined ? undefined : execution.version;
        for (const execution of executions.slice(0, added.executions)) {
          const { name: prompt, success, stopped, latencyMs } = execution;
          feed(metrics, (to) =>
            to.recordExecution({ prompt, success, stopped, latencyMs, version: versionIn(execution) }),
          );
        }
        const judged = await executionsJudgedBy(store.feedback, feedback);
        const events = feedback.slice(0, added.feedback).map(({ id, at, name, executionId = "", type, score }) => {
          const execution = judged.get(executionId);
          return { id, at, prompt: name ?? execution?.name ?? "", type, score, version: versionIn(execution) };
        });
        // The alert sees the batch as a whole, or it could fire and resolve on the way through it.
        feed(metrics, (to) => to.recordRatings(events.filter(({ prompt }) => prompt !== "")));
        for (const event of events) feed(metrics, (to) => to.recordFeedback(event));
      };
    },
  };
}

import {
  type ExecutionRecord,
  type FeedbackStore,
  messageOf,
  type PromptStore,
  type SealedRecord,
  type Store,
} from "@x/core";
// Types alone: a program that passes no metrics never loads prom-client.
import type { Metrics } from "@x/metrics";
import type { Context } from "./context.js";
import type { ImproveOptions, ImproveResult } from "./improve/options.js";
import { loadPrompt, type PromptSource } from "./sources.js";

/** What was stored or paid for stands, even where it cannot be counted. */
export function feed(metrics: Metrics | undefined, record: (metrics: Metrics) => void): void {
  try {
    if (metrics) record(metrics);
  } catch (error) {
    process.emitWarning(`An event is missing from the metrics: ${messageOf(error)}`, "WhetstoneWarning");
  }
}

/** Counts at the store, where every way to commit or to give feedback meets. */
export function measuredStore(store: Store, metrics: Metrics | undefined): Store {
  if (!metrics) return store;
  return overriding(store, {
    prompts: measuredPrompts(store.prompts, metrics),
    feedback: measuredFeedback(store.feedback, metrics),
  });
}

function measuredPrompts(prompts: PromptStore, metrics: Metrics): PromptStore {
  return overriding(prompts, {
    async addVersion(version, move) {
      const known = await prompts.versions(version.name, { idPrefix: version.id });
      const stored = await prompts.addVersion(version, move);
      if (stored && known.length === 0) feed(metrics, (to) => to.recordCommit({ prompt: version.name }));
      return stored;
    },
    async move(move) {
      const moved = await prompts.move(move);
      if (moved && move.rollback) feed(metrics, (to) => to.recordRollback({ prompt: move.name }));
      return moved;
    },
  });
}

function measuredFeedback(store: FeedbackStore, metrics: Metrics): FeedbackStore {
  const executionsById = (ids: string[]) => byId(ids, (page) => store.executions(page));
  const feedbackById = (ids: string[]) => byId(ids, (page) => store.feedback(page));
  return overriding(store, {
    async add(batch) {
      const executions = await unstored(batch.executions, executionsById);
      const feedback = await unstored(batch.feedback, feedbackById);
      const added = await store.add(batch);
      // The counts are lower where the same records were sent twice at once.
      const versionIn = (execution?: ExecutionRecord) =>
        execution?.rollout === undefined ? undefined : execution.version;
      for (const execution of executions.slice(0, added.executions)) {
        const { name: prompt, success, stopped, latencyMs } = execution;
        feed(metrics, (to) =>
          to.recordExecution({ prompt, success, stopped, latencyMs, version: versionIn(execution) }),
        );
      }
      const judged = await executionsById(feedback.flatMap(({ executionId }) => executionId ?? []));
      const events = feedback.slice(0, added.feedback).map(({ id, at, name, executionId = "", type, score }) => {
        const execution = judged.get(executionId);
        return { id, at, prompt: name ?? execution?.name ?? "", type, score, version: versionIn(execution) };
      });
      // The alert sees the batch as a whole, or it could fire and resolve on the way through it.
      feed(metrics, (to) => to.recordRatings(events.filter(({ prompt }) => prompt !== "")));
      for (const event of events) feed(metrics, (to) => to.recordFeedback(event));
      return added;
    },
  });
}

export async function unstored<T extends SealedRecord>(
  records: readonly T[] | undefined,
  find: (ids: string[]) => Promise<Map<string, T>>,
): Promise<T[]> {
  const seen = new Set((await find((records ?? []).map(({ id }) => id))).keys());
  return (records ?? []).filter(({ id }) => !seen.has(id) && seen.add(id));
}

export async function byId<T extends SealedRecord>(
  ids: string[],
  read: (page: { ids: string[]; limit: number }) => Promise<T[]>,
): Promise<Map<string, T>> {
  const found = new Map<string, T>();
  const limit = 1000;
  for (let at = 0; at < ids.length; at += limit) {
    for (const record of await read({ ids: ids.slice(at, at + limit), limit })) found.set(record.id, record);
  }
  return found;
}

/** Spreading would lose the methods of a store that is an instance of a class. */
export function overriding<T extends object>(base: T, overrides: Partial<T>): T {
  return new Proxy(overrides as T, {
    get(own, key) {
      const value = Reflect.get(key in own ? own : base, key);
      return typeof value === "function" ? value.bind(base) : value;
    },
  });
}

type Improve<Options> = (context: Context, source: PromptSource, options: Options) => Promise<ImproveResult>;

export function measured<Options extends ImproveOptions>(improve: Improve<Options>): Improve<Options> {
  return async (context, source, options) => {
    const { clock } = context;
    const { metrics } = context.options;
    if (!metrics) return improve(context, source, options);
    const started = clock();
    const record = (run: Omit<Parameters<Metrics["recordOptimization"]>[0], "durationMs">) =>
      feed(metrics, (to) => to.recordOptimization({ ...run, durationMs: Math.max(0, clock() - started) }));
    try {
      const result = await improve(context, source, options);
      // The history begins with the baseline.
      record({ prompt: result.name, outcome: result.verdict, iterations: Math.max(0, result.history.length - 1) });
      return result;
    } catch (error) {
      const name = options.name ?? (await loadPrompt(context, source).catch(() => undefined))?.name;
      record({ prompt: name ?? "", outcome: "error" });
      throw error;
    }
  };
}

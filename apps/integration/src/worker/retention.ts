import type { WorkerContext } from "./context.js";
import { dayMs } from "./improvement/state.js";

const kind = "retention";

/** Deletes what the settings under `retention` say is too old. */
export async function applyRetention({ store, records, rollouts, runs, settings, now }: WorkerContext): Promise<void> {
  const { recordDays, cacheDays } = (await settings.read()).retention;
  if (recordDays !== undefined) {
    const { items } = await rollouts.list({ state: "running", limit: 1000 });
    const until = Math.floor(Math.min(now() - recordDays * dayMs, ...items.map(({ createdAt }) => createdAt)));
    if (until > 0) await records.prune({ until });
  }
  if (cacheDays === undefined) return;
  const last = await store.documents.get(kind, "cache");
  // A run that is under way resumes from the cache.
  if (last && (now() - last.at < cacheDays * dayMs || (await runs.open()).length > 0)) return;
  if (last) await store.clearCache?.();
  await store.documents.write([{ kind, id: "cache", at: now(), body: {} }]);
}

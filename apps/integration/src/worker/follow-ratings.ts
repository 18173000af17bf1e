import { limits } from "@x/core";
import { feed } from "../feed-metrics.js";
import type { WorkerContext } from "./context.js";

/** Feedback may reach the store this long after it was given. */
const overlapMs = 300_000;

/** Makes a function that shows the alerts the newest ratings in the store, since other processes write most of them. */
export function ratingsFollower({ records, metrics, now }: WorkerContext): () => Promise<void> {
  let readAt: number | undefined;
  return async () => {
    if (!metrics) return;
    const since = readAt === undefined ? undefined : Math.max(0, readAt - overlapMs);
    readAt = now();
    const { items } = await records.list({ since, limit: limits.pageRecords });
    const ratings = items.flatMap(({ name, execution, ...rating }) => {
      const prompt = name ?? execution?.name;
      return prompt === undefined ? [] : { ...rating, prompt };
    });
    feed(metrics, (to) => to.recordRatings(ratings));
  };
}

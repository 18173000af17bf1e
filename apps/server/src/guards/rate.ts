import type { Clock } from "@x/core";

/** Token buckets that hold two seconds' worth. Taking says whether there was a token. */
export function createBuckets(perSecond: number, clock: Clock): (id: string) => boolean {
  const buckets = new Map<string, { tokens: number; at: number }>();
  return (id) => {
    const now = clock();
    let bucket = buckets.get(id);
    if (!bucket) {
      bucket = { tokens: 2 * perSecond, at: now };
      buckets.set(id, bucket);
    }
    bucket.tokens = Math.min(2 * perSecond, bucket.tokens + (Math.max(0, now - bucket.at) / 1000) * perSecond);
    bucket.at = now;
    if (bucket.tokens < 1) return false;
    bucket.tokens--;
    return true;
  };
}

/** A scripted provider's limit: it takes `burst` requests at once, and `perMinute` in the long run. */
export function rateLimit(perMinute: number, burst: number): () => boolean {
  let [room, at] = [burst, performance.now()];
  return () => {
    const now = performance.now();
    [room, at] = [Math.min(burst, room + ((now - at) * perMinute) / 60_000), now];
    if (room < 1) return false;
    room--;
    return true;
  };
}

/** A scripted outage that begins with the request after `requests` and lasts for `ms`. Asked once for each request. */
export function outageAfter(requests: number, ms: number): () => boolean {
  let seen = 0;
  let endsAt: number | undefined;
  return () => {
    if (++seen <= requests) return false;
    endsAt ??= performance.now() + ms;
    return performance.now() < endsAt;
  };
}

import type { ExecutionRecord, FeedbackRecord, RolloutSettings } from "@x/core";

export type Arm = "baseline" | "candidate";
export type Request = Pick<ExecutionRecord, "id" | "at" | "success" | "latencyMs" | "cost">;
export type Judgement = Pick<FeedbackRecord, "at" | "type" | "score">;

/** One user of a rollout, with the requests in their window, the earliest first. It has none once it is scored. */
export interface Unit {
  readonly arm: Arm;
  readonly requests: Request[];
}

export type Measures = Readonly<Record<"errors" | "latency" | "cost", number | undefined>>;

const mostRequests = 100;

export function windowEnd({ requests }: Unit, { windowSeconds }: RolloutSettings): number {
  return (requests[0]?.at ?? -Infinity) + Math.ceil(windowSeconds * 1000);
}

/** Takes a request, in whatever order and however often it comes, and says whether the unit has grown by it. */
export function admit(unit: Unit, request: Request, settings: RolloutSettings): boolean {
  const { requests } = unit;
  if (requests.length >= mostRequests || request.at >= windowEnd(unit, settings)) return false;
  if (requests.some(({ id }) => id === request.id)) return false;
  requests.splice(requests.findLastIndex(({ at }) => at <= request.at) + 1, 0, request);
  const end = windowEnd(unit, settings);
  requests.length = requests.findLastIndex(({ at }) => at < end) + 1;
  return true;
}

/**
 * The mean over the requests that were judged within the window, or undefined for a silent user. A request scores 0
 * if it failed, else by its latest feedback.
 *
 * @param feedbackOn The newest first.
 */
export function ratingOf(
  unit: Unit,
  feedbackOn: (executionId: string) => readonly Judgement[] | undefined,
  settings: RolloutSettings,
): number | undefined {
  const end = windowEnd(unit, settings);
  return meanOver(unit.requests, ({ id, success }) => {
    if (!success) return 0;
    const latest = feedbackOn(id)?.find(({ at }) => at < end);
    return latest && (latest.score ?? (latest.type === "USER_POSITIVE" ? 1 : 0));
  });
}

export function measuresOf(requests: readonly Request[]): Measures {
  return {
    errors: meanOver(requests, ({ success }) => (success ? 0 : 1)),
    latency: meanOver(requests, ({ latencyMs }) => latencyMs),
    cost: meanOver(requests, ({ cost }) => cost),
  };
}

function meanOver(requests: readonly Request[], measure: (request: Request) => number | undefined) {
  let count = 0;
  let sum = 0;
  for (const request of requests) {
    const value = measure(request);
    if (value === undefined) continue;
    count++;
    sum += value;
  }
  return count === 0 ? undefined : sum / count;
}

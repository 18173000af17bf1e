import type { ExecutionRecord, FeedbackRecord, RolloutSettings } from "@x/core";

export type Arm = "baseline" | "candidate";
export interface Request extends Pick<ExecutionRecord, "id" | "at" | "success" | "stopped" | "latencyMs" | "cost"> {
  /** The record's own time, where that could not be used and `at` stands in for it. */
  readonly stated?: number;
}
export type Judgement = Pick<FeedbackRecord, "at" | "type" | "score">;

/** One user of a rollout, with the requests in their window, the earliest first. It has none once it is scored. */
export interface Unit {
  readonly arm: Arm;
  readonly requests: Request[];
}

export type Measures = Readonly<Record<"errors" | "latency" | "cost", number | undefined>>;

const mostRequests = 100;

export const windowMs = ({ windowSeconds }: RolloutSettings) => Math.ceil(windowSeconds * 1000);

export function windowEnd({ requests }: Unit, settings: RolloutSettings): number {
  return (requests[0]?.at ?? -Infinity) + windowMs(settings);
}

/** How far a request's time is ahead of the one that its record states. */
export const shiftOf = (request?: Request) => (request?.stated === undefined ? 0 : request.at - request.stated);

/**
 * Gives a time to a request that came late or from a wrong clock. It keeps its distance from its user's first request
 * if that puts it in their window, and otherwise counts from `now`.
 */
export function retimed(request: Request, unit: Unit | undefined, settings: RolloutSettings, now: number): Request {
  const first = unit?.requests[0];
  const shifted = request.at + shiftOf(first);
  const fits = first !== undefined && shifted >= first.at && shifted < first.at + windowMs(settings);
  return { ...request, at: fits ? shifted : now, stated: request.at };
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
 * @param now Feedback that is dated later comes from a fast clock, and counts since it is here.
 */
export function ratingOf(
  unit: Unit,
  feedbackOn: (executionId: string) => readonly Judgement[] | undefined,
  settings: RolloutSettings,
  now = Infinity,
): number | undefined {
  const end = windowEnd(unit, settings);
  return meanOver(unit.requests, (request) => {
    if (!request.success) return 0;
    const latest = feedbackOn(request.id)?.find(({ at }) => Math.min(at, at + shiftOf(request)) < end || at > now);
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

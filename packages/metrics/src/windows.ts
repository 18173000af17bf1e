import { type Clock, messageOf } from "@x/core";
import { checkAmounts } from "./check.js";

type Lasting = "failure-rate" | "hallucinations" | "ratings";

export interface Alert {
  /** The last two tell of an event: they fire once, with the value 1, and never resolve. */
  readonly alert: Lasting | "rollback" | "rollout-warning";
  readonly state: "firing" | "resolved";
  readonly prompt: string;
  /** What happened, in whole sentences. */
  readonly message: string;
  /** The share of executions that failed or of ratings that were negative, or the number of hallucinations. */
  readonly value: number;
  readonly threshold: number;
  /** Milliseconds since 1970. */
  readonly at: number;
}

export interface AlertOptions {
  /** From 0 to 1. Absent, this alert is off. */
  readonly maxFailureRate?: number;
  /** The fewest executions in the window on which a failure rate fires. Default: 20. */
  readonly minExecutions?: number;
  /** Absent, this alert is off. */
  readonly maxHallucinations?: number;
  /** The share of a prompt's latest ratings that may be negative. Absent, this alert is off. */
  readonly maxNegativeRate?: number;
  readonly onAlert?: (alert: Alert) => unknown;
}

export interface Tally {
  executions: number;
  failures: number;
  hallucinations: number;
}

/** One prompt's recent events, in slices of time so that its size does not grow with traffic. */
export interface Window {
  slices: (Tally & { start: number })[];
  firing: Lasting[];
  /** The oldest first. */
  ratings?: Rating[];
}

export interface Rating {
  readonly id?: string;
  readonly at: number;
  readonly negative: boolean;
}

export type NewRating = Omit<Rating, "at"> & { readonly at?: number };

/** Few users rate, so a window of minutes would seldom hold enough. The latest ratings of a day are judged instead. */
const latestRatings = { fewest: 20, most: 50, withinMs: 86_400_000 };
/** The id breaks a tie, so that the same ratings are the latest in whatever order they are read. */
const byTime = (a: Rating, b: Rating) => a.at - b.at || (a.id ?? "").localeCompare(b.id ?? "");
const percent = (share: number) => `${Math.round(100 * share)}%`;

const slicesPerWindow = 60;
/** An alert resolves below this share of its threshold, so that a value near it does not fire again and again. */
const resolvesAt = 0.8;

export function createWindows(windowMs: number, clock: Clock) {
  const all = new Map<string, Window>();
  const sliceMs = windowMs / slicesPerWindow;
  let options: AlertOptions = {};

  function tally(window: Window): Tally {
    const oldest = clock() - windowMs;
    window.slices = window.slices.filter(({ start }) => start > oldest);
    const sum = (field: keyof Tally) => window.slices.reduce((total, slice) => total + slice[field], 0);
    return { executions: sum("executions"), failures: sum("failures"), hallucinations: sum("hallucinations") };
  }

  function judge(prompt: string, window: Window): void {
    const { executions, failures, hallucinations } = tally(window);
    const { maxFailureRate, minExecutions = 20, maxHallucinations, maxNegativeRate, onAlert } = options;
    const ratings = (window.ratings ?? []).filter(({ at }) => at > clock() - latestRatings.withinMs);
    const negative = ratings.filter((rating) => rating.negative).length / Math.max(1, ratings.length);
    const failed = failures / Math.max(1, executions);
    const rules = [
      ["failure-rate", failed, maxFailureRate, executions >= minExecutions],
      ["hallucinations", hallucinations, maxHallucinations, true],
      ["ratings", negative, maxNegativeRate, ratings.length >= latestRatings.fewest],
    ] as const;
    for (const [alert, value, threshold = Infinity, enough] of rules) {
      const was = window.firing.includes(alert);
      const is = was ? value > threshold * resolvesAt : enough && value > threshold;
      if (is === was) continue;
      window.firing = is ? [...window.firing, alert] : window.firing.filter((each) => each !== alert);
      const message = {
        "failure-rate": `${percent(failed)} of the last ${executions} executions failed.`,
        hallucinations: `${hallucinations} hallucinations were reported lately.`,
        ratings: `${percent(negative)} of the last ${ratings.length} ratings are negative.`,
      }[alert];
      void notify(onAlert, {
        alert,
        state: is ? "firing" : "resolved",
        prompt,
        message,
        value,
        threshold,
        at: clock(),
      });
    }
  }

  return {
    all,
    tally,
    configure(next: AlertOptions): void {
      checkAmounts({ maxFailureRate: next.maxFailureRate, maxNegativeRate: next.maxNegativeRate }, 0, 1);
      checkAmounts({ minExecutions: next.minExecutions, maxHallucinations: next.maxHallucinations });
      options = { ...next };
    },
    count(prompt: string, ...fields: (keyof Tally)[]): void {
      const window = all.get(prompt) ?? { slices: [], firing: [] };
      all.set(prompt, window);
      // An alert that ran out while all was quiet resolves first, so that this event can begin a new one.
      if (window.firing.length > 0) judge(prompt, window);
      const start = Math.floor(clock() / sliceMs) * sliceMs;
      let slice = window.slices.at(-1);
      // A clock that was set back adds to the latest slice.
      if (!slice || slice.start < start) {
        slice = { start, executions: 0, failures: 0, hallucinations: 0 };
        window.slices.push(slice);
      }
      for (const field of fields) slice[field]++;
      judge(prompt, window);
    },
    rate(prompt: string, given: readonly NewRating[]): void {
      if (given.length === 0) return;
      const window = all.get(prompt) ?? { slices: [], firing: [] };
      const known = new Set(window.ratings?.map(({ id }) => id));
      const added = given.filter(({ id }) => id === undefined || !known.has(id));
      const ratings = [...(window.ratings ?? []), ...added.map((each) => ({ ...each, at: each.at ?? clock() }))];
      window.ratings = ratings.sort(byTime).slice(-latestRatings.most);
      all.set(prompt, window);
      judge(prompt, window);
    },
    announce(alert: Pick<Alert, "alert" | "prompt" | "message">): void {
      void notify(options.onAlert, { ...alert, state: "firing", value: 1, threshold: 0, at: clock() });
    },
    judgeAll(): void {
      for (const [prompt, window] of all) judge(prompt, window);
    },
  };
}

/** A pager that is down must not fail the request that tripped the alert. */
async function notify(onAlert: AlertOptions["onAlert"], alert: Alert): Promise<void> {
  try {
    await onAlert?.(alert);
  } catch (error) {
    process.emitWarning(`onAlert failed on ${JSON.stringify(alert)}: ${messageOf(error)}`, "WhetstoneWarning");
  }
}

import { type Clock, messageOf } from "@x/core";
import { checkAmounts } from "./check.js";

export interface Alert {
  readonly alert: "failure-rate" | "hallucinations";
  readonly state: "firing" | "resolved";
  readonly prompt: string;
  /** The share of executions that failed, or the number of hallucinations, in the window. */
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
  firing: Alert["alert"][];
}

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
    const { maxFailureRate, minExecutions = 20, maxHallucinations, onAlert } = options;
    const rules = [
      ["failure-rate", failures / Math.max(1, executions), maxFailureRate, executions >= minExecutions],
      ["hallucinations", hallucinations, maxHallucinations, true],
    ] as const;
    for (const [alert, value, threshold = Infinity, enough] of rules) {
      const was = window.firing.includes(alert);
      const is = was ? value > threshold * resolvesAt : enough && value > threshold;
      if (is === was) continue;
      window.firing = is ? [...window.firing, alert] : window.firing.filter((each) => each !== alert);
      void notify(onAlert, { alert, state: is ? "firing" : "resolved", prompt, value, threshold, at: clock() });
    }
  }

  return {
    all,
    tally,
    configure(next: AlertOptions): void {
      checkAmounts({ maxFailureRate: next.maxFailureRate }, 0, 1);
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

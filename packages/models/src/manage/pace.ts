import type { WhetstoneError } from "@x/core";
import { realSleep } from "./backoff.js";
import { createGate } from "./gate.js";

/** Leave to send one request. Turns are numbered in the order in which they are given. */
export interface Turn {
  readonly number: number;
  readonly at: number;
}

/** A time in which the provider has answered nothing. */
export interface Stall {
  readonly since: number;
  readonly error: WhetstoneError;
  /** An outage, and not a rate limit. */
  readonly down: boolean;
  /** When the wait that the provider asked for ends. */
  readonly askedUntil: number;
}

/** When the next request may go to one provider. Times are those of `performance.now()`. */
export interface Pace {
  /** Waits for a turn. `watch` is called at least once a second while the caller is next, and may throw to give up. */
  turn(watch: () => void, signal?: AbortSignal): Promise<Turn>;
  /** The provider answered the request of this turn. */
  answered(turn: Turn): void;
  /** The provider's rate limit refused it. */
  limited(turn: Turn, error: WhetstoneError, askedMs: number): void;
  /** It failed because the provider is down. */
  failed(turn: Turn, error: WhetstoneError, askedMs: number): void;
  readonly stall: Stall | undefined;
  /** Whether requests are being spaced out. */
  readonly slowed: boolean;
  /** The number of the latest turn, and of the latest one that was answered. Both start at 0. */
  readonly lastTurn: number;
  readonly lastAnswered: number;
}

/** Without a `Retry-After`, the pause doubles between these while the provider takes nothing. */
const pauseMs = { first: 250, longest: 4000 };
/** In an outage one request goes at a time, this far apart. */
const outageGapMs = 3000;
const longestGapMs = 5000;
const mostRises = 2;
const idleMs = 60_000;
/** The rate grows by `perAnswer` with each answer. It also doubles in the first `doublingMs`, and faster after that. */
const growth = { perAnswer: 1.02, doublingMs: 10_000 };

const byEndpoint = new Map<string, Pace>();
const byModel = new WeakMap<object, Pace>();

/** The process's one pace for the server of `model`. A model that names no server has its own. */
export function paceOf(model: { readonly endpoint?: string }): Pace {
  const { endpoint } = model;
  const pace = (endpoint ? byEndpoint.get(endpoint) : byModel.get(model)) ?? createPace();
  if (endpoint) byEndpoint.set(endpoint, pace);
  else byModel.set(model, pace);
  return pace;
}

/**
 * A rate limit has nothing to spare whenever it refuses, so the requests that it took between two refusals, divided
 * by the time between them, are its rate. After a refusal the pace pauses, goes on at that rate, and speeds up slowly
 * until the next one.
 */
function createPace(): Pace {
  const queue = createGate(1);
  let last: Turn = { number: 0, at: -Infinity };
  let lastAnswered = 0;
  let stall: Stall | undefined;
  /** The turns up to this one were given before the latest pause, so their fate is no news. */
  let lastBeforePause = 0;
  let pausedUntil = 0;
  let pause = 0;
  /** The refusal from which the rate is being measured, and how many requests were refused from there on. */
  let measuredFrom: Turn | undefined;
  let refused = 0;
  let gapMs = 0;
  /** The gap that was measured last, and how many times in a row it has come out longer than the one before. */
  let measured = { gapMs: 0, rises: 0 };

  /** A rate limit measures the same each time. A provider that refuses at random seems slower the slower we go. */
  function settleOn(found: number): void {
    const rises = found > measured.gapMs ? measured.rises + 1 : 0;
    measured = rises > mostRises ? { gapMs: 0, rises: 0 } : { gapMs: found, rises };
    gapMs = Math.min(measured.gapMs, longestGapMs);
  }

  const gapAt = (now: number) => gapMs / 2 ** (((now - pausedUntil) / growth.doublingMs) ** 2);

  function nextAt(now: number): number {
    if (now < pausedUntil) return pausedUntil;
    if (stall?.down) return last.at + outageGapMs;
    // The first request after a pause goes ahead alone, so that a limit that still holds refuses only that one.
    const headStart = stall && last.number === lastBeforePause + 1 ? Math.min(pause, pauseMs.first) : 0;
    return last.number === lastBeforePause ? now : last.at + Math.max(headStart, gapAt(now));
  }

  function hold(error: WhetstoneError, down: boolean, askedMs: number, ms: number): void {
    const now = performance.now();
    stall = { since: stall?.since ?? now, error, down, askedUntil: now + askedMs };
    pause = Math.max(askedMs, ms);
    pausedUntil = now + pause;
    lastBeforePause = last.number;
  }

  return {
    async turn(watch, signal) {
      await queue.enter(signal);
      try {
        for (;;) {
          watch();
          const now = performance.now();
          const wait = nextAt(now) - now;
          // Timers are no finer than a millisecond.
          if (wait < 1) {
            // A time without requests says nothing of the rate.
            if (now - Math.max(last.at, pausedUntil) > idleMs) [measuredFrom, refused] = [undefined, 0];
            last = { number: last.number + 1, at: now };
            measuredFrom ??= last;
            return last;
          }
          await realSleep(Math.min(Math.ceil(wait), 1000), signal);
        }
      } finally {
        queue.leave();
      }
    },
    answered({ number }) {
      lastAnswered = Math.max(lastAnswered, number);
      if (number <= lastBeforePause) return;
      stall = undefined;
      gapMs /= growth.perAnswer;
    },
    limited(turn, error, askedMs) {
      if (turn.number > lastBeforePause) {
        const from = measuredFrom ?? turn;
        const taken = turn.number - from.number - refused;
        const doubled = Math.min(2 * pause, pauseMs.longest);
        hold(error, false, askedMs, taken <= 0 && stall ? doubled : askedMs || pauseMs.first);
        if (taken > 0) {
          settleOn((turn.at - from.at) / taken);
          [measuredFrom, refused] = [turn, 0];
        }
      }
      if (turn.number >= (measuredFrom?.number ?? 0)) refused++;
    },
    failed(turn, error, askedMs) {
      if (turn.number > lastBeforePause) hold(error, true, askedMs, outageGapMs);
      [measuredFrom, refused] = [undefined, 0];
    },
    get stall() {
      return stall;
    },
    get slowed() {
      return gapAt(Math.max(performance.now(), pausedUntil)) >= 1;
    },
    get lastTurn() {
      return last.number;
    },
    get lastAnswered() {
      return lastAnswered;
    },
  };
}

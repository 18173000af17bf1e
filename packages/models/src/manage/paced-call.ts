import { isWhetstoneError, WhetstoneError } from "@x/core";
import { type BackoffOptions, backOff, defaultRetries, longestRetryAfterMs } from "./backoff.js";
import type { Pace, Stall } from "./pace.js";
import { askedWait, transientOf, wasTurnedAway } from "./transient.js";

/** Why calls do not go at full speed. */
export interface PaceNotice {
  readonly state: "slowed" | "paused";
  /** Whole sentences, for a person. */
  readonly message: string;
}

export interface PaceOptions {
  /** How long to wait for a provider that answers nothing. Default: ten minutes. */
  readonly maxWaitMs?: number;
  /** Called about once a second while calls wait, and with `undefined` for each answer at full speed. */
  readonly onPace?: (notice: PaceNotice | undefined) => void;
}

interface PacedCall extends BackoffOptions, PaceOptions {
  readonly pace: Pace;
  /** When the call was made. The time limit runs from no earlier. */
  readonly madeAt: number;
  /** Sends a request that is known to be harmless. */
  readonly probe?: () => Promise<unknown>;
  readonly signal?: AbortSignal;
}

const defaultMaxWaitMs = 600_000;
/** A server that has sent nothing but errors is more likely set up wrongly than down. */
const maxWaitBeforeFirstAnswerMs = 90_000;
/** A request that a rate limit refuses this often, while it takes others each time, is too large for it. */
const mostRefusalsAmongAnswers = 10;
/** Limits count by the minute, so a request that was refused for longer than this may be too large as well. */
const limitWindowMs = 90_000;

/**
 * Runs `attempt` at the provider's pace, through rate limits and outages. Only a failure of the request's own uses up
 * its retries: one that was billed, or that came while the provider answered other requests.
 */
export async function pacedCall<T>(attempt: () => Promise<T>, call: PacedCall): Promise<T> {
  const { pace, probe, signal, retries = defaultRetries, maxWaitMs = defaultMaxWaitMs } = call;
  const limitOf = ({ down }: Stall) =>
    down && pace.lastAnswered === 0 ? Math.min(maxWaitMs, maxWaitBeforeFirstAnswerMs) : maxWaitMs;

  function notice(): PaceNotice | undefined {
    const { stall } = pace;
    if (stall && (stall.down || Math.max(performance.now(), stall.askedUntil) - stall.since > 10_000)) {
      const message = `${stall.error.problem} Calls are paused until it answers, for at most ${limitOf(stall) / 1000} s.`;
      return { state: "paused", message };
    }
    if (!stall && !pace.slowed) return undefined;
    return { state: "slowed", message: "The provider is limiting requests, so calls go as fast as it allows." };
  }

  function watch(): void {
    const { stall } = pace;
    if (!stall) return;
    const deadline = Math.max(stall.since, call.madeAt) + limitOf(stall);
    if (Math.max(performance.now(), stall.askedUntil) > deadline) throw gaveUp(stall, limitOf(stall));
    call.onPace?.(notice());
  }

  /** Whether the provider takes another request right now, which shows that the fault is this request's own. */
  async function takesProbe(): Promise<boolean> {
    if (!probe) return false;
    const turn = { number: pace.lastTurn, at: performance.now() };
    try {
      await probe();
      pace.answered(turn);
      return true;
    } catch (error) {
      signal?.throwIfAborted();
      // With no budget left for the probe, nothing was learnt.
      return !transientOf(error) && !isWhetstoneError(error, "BUDGET_EXHAUSTED");
    }
  }

  let [retried, refusals] = [0, 0];
  let firstRefusedAt: number | undefined;
  let lastTurnAtFailure = Infinity;
  for (;;) {
    const turn = await pace.turn(watch, signal);
    let error: unknown;
    try {
      const result = await attempt();
      pace.answered(turn);
      call.onPace?.(notice());
      return result;
    } catch (thrown) {
      error = thrown;
    }
    signal?.throwIfAborted();
    const transient = transientOf(error);
    if (!transient || !isWhetstoneError(error)) {
      // A server that finds fault with the prompt is up.
      if (isWhetstoneError(error) && error.promptFailure) pace.answered(turn);
      throw error;
    }
    const othersAnswered = pace.lastAnswered > lastTurnAtFailure;
    lastTurnAtFailure = pace.lastTurn;
    const asked = askedWait(transient, call.clock);

    if (transient.status === 429 && wasTurnedAway(error)) {
      if (othersAnswered && ++refusals >= mostRefusalsAmongAnswers) throw error;
      firstRefusedAt ??= turn.at;
      if (turn.at - firstRefusedAt > limitWindowMs && pace.stall && (await takesProbe())) throw error;
      pace.limited(turn, error, asked);
      continue;
    }
    // An address at which no server has ever replied is taken to be wrong.
    const mayBeOutage = wasTurnedAway(error) && (pace.lastAnswered > 0 || transient.status !== undefined);
    const isTimeToTell = pace.stall?.down || retried >= retries || retried === defaultRetries;
    const isDown =
      mayBeOutage && (asked > longestRetryAfterMs || (isTimeToTell && !othersAnswered && !(await takesProbe())));
    if (isDown) {
      pace.failed(turn, error, asked);
      retried = 0;
    } else await backOff(error, retried++, call, signal);
  }
}

function gaveUp({ error, askedUntil }: Stall, limitMs: number): WhetstoneError {
  const asked = Math.ceil((askedUntil - performance.now()) / 1000);
  const why =
    asked > 0
      ? `It asks for a pause of ${asked} s, and a run waits at most ${limitMs / 1000} s.`
      : `It has answered nothing for ${limitMs / 1000} s, which is as long as a run waits.`;
  const hint = "Every answer so far is kept: run the same again later to resume from here.";
  // The evaluator ends a run on this mark, where it would lose only a row to any other failure of the provider.
  return Object.assign(new WhetstoneError("MODEL_UNREACHABLE", `${error.problem} ${why}`, { hint }), { endsRun: true });
}

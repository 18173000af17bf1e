import { WhetstoneError } from "@x/core";

export interface Heartbeat {
  readonly signal: AbortSignal;
  /** Beats if it is time, and aborts if it is too late: for work that keeps timers from firing, or was suspended. */
  check(): void;
  stop(): Promise<void>;
}

export interface HeartbeatOptions {
  readonly leaseMs: number;
  /** The `performance.now()` from before the lease was taken. Absent, the work goes on however long beats fail. */
  readonly leasedAt?: number;
  /** Renews the lease, and returns a reason to abort if there is one. */
  beat(): Promise<Error | undefined>;
}

/**
 * Beats until stopped. The holder gives up two thirds of a lease after the start of its last good beat, by its own
 * steady clock. The last third is for its calls to end, and for the machines' clocks to differ.
 */
export function startHeartbeat({ leaseMs, leasedAt, beat }: HeartbeatOptions): Heartbeat {
  const controller = new AbortController();
  const interval = Math.min(1000, leaseMs / 6);
  let renewed = leasedAt ?? Infinity;
  let tried = performance.now();
  let beating: Promise<void> | undefined;
  let stopped = false;

  async function once(started: number): Promise<void> {
    try {
      const reason = await beat();
      if (reason) controller.abort(reason);
      else if (leasedAt !== undefined) renewed = started;
    } catch {
      // The next beat tries again, and the deadline ends the work if none succeeds.
    }
  }

  function check(): void {
    if (stopped || controller.signal.aborted) return;
    const time = performance.now();
    if (time - renewed > (2 * leaseMs) / 3) {
      controller.abort(new WhetstoneError("STORE_FAILED", "The run's lease could not be renewed in time."));
    } else if (!beating && time - tried >= interval) {
      tried = time;
      beating = once(time).finally(() => {
        beating = undefined;
      });
    }
  }

  const timer = setInterval(check, interval / 4).unref();
  return {
    signal: controller.signal,
    check,
    async stop() {
      stopped = true;
      clearInterval(timer);
      await beating;
    },
  };
}

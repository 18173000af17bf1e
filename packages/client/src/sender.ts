import { saveAtExit, WhetstoneError } from "@x/core";
import { postAtExit } from "./at-exit.js";
import type { Item } from "./batch.js";
import type { Connection } from "./http.js";
import type { Outbox } from "./outbox.js";
import type { RequestError } from "./request-error.js";
import type { Settings } from "./settings.js";
import { later, sleep } from "./timer.js";

export interface Sender {
  add(item: Item): void;
  flush(): Promise<void>;
  close(): Promise<void>;
}

const flushAttempts = 3;
const longestRetryMs = 10_000;

/** Decides when the outbox sends: one request at a time, and more rarely while they fail. */
export function createSender(
  outbox: Outbox,
  connection: Connection,
  { flushSeconds, timeoutMs, clock, onError }: Settings,
): Sender {
  let sending: Promise<void> | undefined;
  let timer: { readonly ms: number; cancel(): void } | undefined;
  let [failures, closed, gaveUp] = [0, false, false];
  /** The server's last `Retry-After`. */
  let pause: { readonly until: number; readonly error: WhetstoneError } | undefined;
  const pauseMs = () => Math.max(0, (pause?.until ?? 0) - clock());

  async function attempt(): Promise<void> {
    try {
      await outbox.sendNext();
      failures = 0;
    } catch (thrown) {
      const error = thrown as RequestError;
      failures++;
      if (error.retryAfterMs) pause = { until: clock() + error.retryAfterMs, error };
      throw error;
    }
  }

  function send(): Promise<void> {
    stopTimer();
    sending ??= attempt().finally(() => {
      sending = undefined;
      schedule();
    });
    return sending;
  }

  function stopTimer(): void {
    timer?.cancel();
    timer = undefined;
  }

  /** The records stay queued, and if the process goes on after all, sending them again doubles none. */
  function save({ waitMs, isFinal }: { waitMs: number; isFinal: boolean }): void {
    if (postAtExit(connection, outbox.bodies(), waitMs) || !isFinal) return;
    onError(new WhetstoneError("CANCELLED", `${outbox.report().queued} records were not sent by the exit.`));
  }

  function schedule(): void {
    saveAtExit(save, !outbox.isEmpty && !gaveUp);
    if (closed || gaveUp || sending || outbox.isEmpty) return;
    const usual = outbox.hasBatch ? 0 : flushSeconds * 1000;
    const ms = failures > 0 ? Math.min(longestRetryMs, 100 * 2 ** failures) : usual;
    if (timer && timer.ms <= ms) return;
    stopTimer();
    const work = () => void send().catch((error) => onError(explained("Records wait to be sent.", error)));
    timer = { ms, cancel: later(Math.max(ms, pauseMs()), work, beforeExit) };
  }

  /** Only once, or each failed attempt would keep the process alive for the next. */
  function beforeExit(): void {
    [timer, gaveUp] = [undefined, true];
    flush().catch((error) => onError(explained(`${outbox.report().queued} records were not sent by the exit.`, error)));
  }

  async function flush(): Promise<void> {
    const isWaiting = outbox.mark();
    let [failed, deadline] = [0, clock() + timeoutMs];
    while (isWaiting()) {
      if (pause && pause.until > deadline) throw pause.error;
      if (failed > 0 || pauseMs() > 0) {
        stopTimer();
        await sleep(Math.max(pauseMs(), 100 * failed));
      }
      try {
        await send();
        [failed, deadline] = [0, clock() + timeoutMs];
      } catch (error) {
        if (++failed === flushAttempts || clock() >= deadline) throw error;
      }
    }
  }

  return {
    add(item) {
      if (closed) {
        outbox.drop("closed", item.rollout);
        return onError(new WhetstoneError("CANCELLED", "A record came after close(), and is dropped."));
      }
      gaveUp = false;
      outbox.add(item);
      schedule();
    },
    flush,
    async close() {
      closed = true;
      stopTimer();
      try {
        await flush();
      } catch (error) {
        throw explained(`${outbox.abandon()} records were not sent by close().`, error as WhetstoneError);
      } finally {
        saveAtExit(save, false);
      }
    },
  };
}

function explained(what: string, cause: WhetstoneError): WhetstoneError {
  return new WhetstoneError(cause.code, `${what} ${cause.problem}`, { hint: cause.hint, cause });
}

import { onAbort } from "@x/core";

interface Flight<T> {
  readonly result: Promise<T>;
  /** Absent where the first caller has no signal: it stays to the end, so the work is never abandoned. */
  readonly controller?: AbortController;
  callers: number;
}

/** Lets callers with the same key share one run of `work`, which is aborted only when all of them have left. */
export function shareCalls<T>() {
  const flights = new Map<string, Flight<T>>();

  function start(key: string, work: (signal?: AbortSignal) => Promise<T>, abortable: boolean): Flight<T> {
    const controller = abortable ? new AbortController() : undefined;
    const result = work(controller?.signal).finally(() => {
      if (flights.get(key) === flight) flights.delete(key);
    });
    const flight: Flight<T> = { result, controller, callers: 0 };
    flights.set(key, flight);
    return flight;
  }

  return (key: string, work: (signal?: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const flight = flights.get(key) ?? start(key, work, signal !== undefined);
      flight.callers++;
      const leave = () => {
        if (--flight.callers > 0) return reject(signal?.reason);
        // The last to leave waits for the work to stop, so that a write under way does not outlive its caller.
        if (flights.get(key) === flight) flights.delete(key);
        flight.controller?.abort(signal?.reason);
      };
      flight.result.then(resolve, reject).finally(onAbort(signal, leave));
      if (signal?.aborted) leave();
    });
}

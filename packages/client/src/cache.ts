import { isWhetstoneError, type Served, WhetstoneError, within } from "@x/core";
import type { Send } from "./http.js";
import { setRecent } from "./recent.js";
import type { RequestError } from "./request-error.js";
import type { Settings } from "./settings.js";

interface Entry {
  served?: Served;
  etag?: string;
  /** Why the last request failed. */
  error?: WhetstoneError;
  askedAt: number;
  freshMs: number;
  /** It never rejects. */
  asking?: Promise<void>;
}

export interface Cache {
  /** Waits only where nothing is cached, or briefly after a quiet time. With `hasFallback` it does not wait again after a failure, but repeats it. */
  get(path: string, options: { signal?: AbortSignal; hasFallback?: boolean }): Promise<Served>;
  /** Waits for the requests that are under way. */
  settled(): Promise<unknown>;
  close(): void;
}

/** After this long without a request, the next waits for the refresh: the prompt may have been rolled back meanwhile. */
const quietMs = 60_000;
const longestWaitMs = 1000;

export function createCache(send: Send, { refreshSeconds, maxPrompts, clock, onError }: Settings): Cache {
  const entries = new Map<string, Entry>();
  const underWay = new Map<AbortController, Promise<void>>();

  async function ask(path: string, entry: Entry, signal: AbortSignal): Promise<void> {
    try {
      const { data = entry.served, etag } = await send<Served>("GET", path, { etag: entry.etag, signal });
      if (!data?.version?.prompt?.sections) {
        throw new WhetstoneError("SERVER_UNREACHABLE", "The answer is not a prompt.", { hint: 'Check the "url".' });
      }
      Object.assign(entry, { served: frozen(data), etag, error: undefined, freshMs: refreshSeconds * 1000 });
    } catch (thrown) {
      const error = thrown as RequestError;
      const wasServed = entry.served !== undefined;
      // A proxy's 404 has another code, and does not evict.
      if (isWhetstoneError(error, "NOT_FOUND")) Object.assign(entry, { served: undefined, etag: undefined });
      Object.assign(entry, { error, freshMs: Math.max(refreshSeconds * 1000, error.retryAfterMs ?? 0) });
      if (wasServed && !signal.aborted) onError(error);
    }
  }

  function refresh(path: string, entry: Entry): void {
    const controller = new AbortController();
    entry.asking = ask(path, entry, controller.signal).finally(() => {
      Object.assign(entry, { asking: undefined, askedAt: clock() });
      underWay.delete(controller);
    });
    underWay.set(controller, entry.asking);
  }

  return {
    async get(path, { signal, hasFallback }) {
      const entry = entries.get(path) ?? { askedAt: 0, freshMs: 0 };
      setRecent(entries, path, entry, maxPrompts);
      const age = clock() - entry.askedAt;
      const isStale = age < 0 || age >= entry.freshMs;
      const failed = entry.error as RequestError | undefined;
      const mustWait = !entry.served && !(failed && (hasFallback || (failed.retryAfterMs && !isStale)));
      if (!entry.asking && (mustWait || isStale)) refresh(path, entry);
      if (mustWait) await unlessAborted(entry.asking, signal);
      else if (!failed && age >= entry.freshMs + quietMs) {
        await unlessAborted(within(longestWaitMs, Promise.resolve(entry.asking)), signal);
      }
      if (entry.served) return entry.served;
      throw entry.error;
    },
    settled: () => Promise.all(underWay.values()),
    close() {
      for (const controller of underWay.keys()) controller.abort();
    },
  };
}

/** A caller who leaves does not end the request, which others share. */
function unlessAborted(work: Promise<unknown> | undefined, signal?: AbortSignal): Promise<unknown> | undefined {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const leave = () => reject(new WhetstoneError("CANCELLED", "The request was cancelled."));
    if (signal.aborted) return leave();
    signal.addEventListener("abort", leave);
    work?.then(() => resolve(signal.removeEventListener("abort", leave)));
  });
}

function frozen<T>(value: T): T {
  if (typeof value !== "object" || Object.isFrozen(value)) return value;
  for (const field of Object.values(value as object)) frozen(field);
  return Object.freeze(value);
}

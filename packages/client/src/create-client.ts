import { type Served, WhetstoneError } from "@x/core";
import { type Api, apiOver } from "./api.js";
import { createCache } from "./cache.js";
import { createSend } from "./http.js";
import { createOutbox } from "./outbox.js";
import { createRecords, type Records } from "./records.js";
import { resolve } from "./resolve.js";
import { createSender } from "./sender.js";
import { type ClientOptions, settingsOf } from "./settings.js";
import { servedPath } from "./target.js";
import type { Choice, RecordingReport, Resolved, ResolveOptions } from "./types.js";

export interface Client extends Api, Records {
  /** The version that a user gets. It waits for the server only where nothing is cached, or after a quiet time. */
  resolve(name: string, options?: ResolveOptions): Promise<Resolved>;
  /** What any user may get, from the same cache. */
  served(name: string, options?: Choice): Promise<Served>;
  /**
   * Sends the records that are queued now and waits for refreshes, which is all that an edge runtime's `waitUntil`
   * needs. Where the server fails, it rejects and the records stay queued.
   */
  flush(): Promise<void>;
  /** Sends what is queued and stops. It rejects if records are lost. */
  close(): Promise<void>;
  report(): RecordingReport;
}

export function createClient(options: ClientOptions): Client {
  const send = createSend(options);
  const settings = settingsOf(options);
  const cache = createCache(send, settings);
  const outbox = createOutbox(send, settings);
  const sender = createSender(outbox, options, settings);
  const records = createRecords(outbox, sender, settings);
  let closing: Promise<void> | undefined;
  function open() {
    if (closing) throw new WhetstoneError("CANCELLED", "This client is closed.");
    return { send, cache, records, settings };
  }
  return {
    ...apiOver(send),
    ...records,
    resolve: async (name, choice = {}) => resolve(open(), name, choice),
    served: async (name, choice = {}) => open().cache.get(servedPath(name, choice), { signal: choice.signal }),
    flush: () => sender.flush().finally(cache.settled),
    close() {
      cache.close();
      closing ??= sender.close();
      return closing;
    },
    report: outbox.report,
  };
}

import { type Clock, createRedactor, type PersonalData, type WhetstoneError } from "@x/core";
import { type Connection, invalid } from "./http.js";

type Redact = (text: string, where: { readonly field: string }) => string;

export interface ClientOptions extends Connection {
  /** A cached prompt that is older is still served, while the server is asked again. Default: 5. */
  readonly refreshSeconds?: number;
  /** How many are cached. Default: 1,000. */
  readonly maxPrompts?: number;
  /** How long a record waits for others to share its request. Default: 1. */
  readonly flushSeconds?: number;
  /** What may wait to be sent. Default: 10,000 records and 64 MiB. */
  readonly maxRecords?: number;
  readonly maxBytes?: number;
  /** What to take out of records before they leave the process: built-in patterns, or a function of each text. */
  readonly redact?: readonly PersonalData[] | Redact;
  /** Gets what fails in the background. Default: `console.warn`, once a minute for each code. */
  readonly onError?: (error: WhetstoneError) => void;
  readonly clock?: Clock;
}

export type Settings = Required<Omit<ClientOptions, "url" | "key" | "fetch" | "redact">> & { readonly redact?: Redact };

export function settingsOf(options: ClientOptions): Settings {
  const { refreshSeconds = 5, maxPrompts = 1000, flushSeconds = 1, maxRecords = 10_000, maxBytes = 2 ** 26 } = options;
  const { timeoutMs = 10_000, clock = Date.now, onError = warner(clock) } = options;
  for (const [field, value] of Object.entries({ maxPrompts, maxRecords, maxBytes })) {
    if (!(value >= 1)) throw invalid(field, "This must be at least 1.");
  }
  if (!(refreshSeconds >= 0)) throw invalid("refreshSeconds", "This must be at least 0.");
  if (!(flushSeconds >= 0 && flushSeconds <= 60)) throw invalid("flushSeconds", "This must be from 0 to 60.");
  const redact =
    typeof options.redact === "function" ? options.redact : options.redact && createRedactor(options.redact);
  function tell(error: WhetstoneError): void {
    try {
      onError(error);
    } catch (thrown) {
      console.warn("Whetstone: onError threw.", thrown);
    }
  }
  return { refreshSeconds, maxPrompts, flushSeconds, maxRecords, maxBytes, timeoutMs, clock, redact, onError: tell };
}

function warner(clock: Clock): Settings["onError"] {
  const warnedAt = new Map<string, number>();
  return ({ code, message }) => {
    if (clock() - (warnedAt.get(code) ?? -Infinity) < 60_000) return;
    warnedAt.set(code, clock());
    console.warn(`Whetstone: ${message}`);
  };
}

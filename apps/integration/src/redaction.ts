import { createRedactor } from "@x/core";
import type { Redact } from "@x/feedback";
import type { Settings } from "./config/settings.js";

/** The host's hook, followed by the built-in patterns that the configuration names. */
export interface Redaction {
  /** By the configuration as it was last read. */
  known(): Redact | undefined;
  /** Reads the configuration first, if that is due. */
  current(): Promise<Redact | undefined>;
}

export function createRedaction(settings: Settings, hook?: Redact): Redaction {
  let last: { at: number; read: Promise<unknown> } | undefined;
  function known(): Redact | undefined {
    const kinds = settings.current.recording.redact;
    if (kinds.length === 0) return hook;
    const redact = createRedactor(kinds);
    // Whatever is no text is passed on, to be refused.
    const then = (text: string) => (typeof text === "string" ? redact(text) : text);
    return (text, where) => {
      const first = hook ? hook(text, where) : text;
      return first instanceof Promise ? first.then(then) : then(first);
    };
  }
  return {
    known,
    async current() {
      const isDue = performance.now() - (last?.at ?? -Infinity) >= settings.current.serving.refreshSeconds * 1000;
      if (isDue || settings.fault?.of === "store") last = { at: performance.now(), read: settings.read() };
      await last?.read;
      return known();
    },
  };
}

import { asText, isWhetstoneError, type Served, WhetstoneError, within } from "@x/core";
import type { ServingContext } from "./context.js";
import { holdsExamples, loadServed } from "./load-served.js";
import type { InlinePrompt } from "./types.js";

interface Entry {
  readonly served: Served;
  /** When the store was last asked, whether or not it answered. */
  askedAt: number;
  usedAt: number;
  /** This process has changed the prompt since. */
  outdated?: boolean;
  /** The last refresh failed, or is overdue. */
  failing?: boolean;
}

export interface PromptCache {
  /** Synchronous when the prompt is cached. */
  get(source: string | InlinePrompt): Served | Promise<Served>;
  changed(name?: string): void;
  erased(): void;
  report(): { readonly prompts: number; readonly stale: number };
}

/** After this long without a request, the next one waits for the refresh: it must not get last night's version. */
const idleMs = 60_000;
const longestWaitMs = 1000;

export function createPromptCache(context: ServingContext): PromptCache {
  const { settings, clock } = context;
  const entries = new Map<string, Entry>();
  const loads = new Map<string, { readonly name: string; readonly served: Promise<Served> }>();

  function load(key: string, given: string | InlinePrompt): Promise<Served> {
    const running = loads.get(key);
    if (running) return running.served;
    // A copy, since the caller may change the prompt before it is read.
    const source: string | InlinePrompt = typeof given === "string" ? given : JSON.parse(key);
    const read = settings.read().then(async () => {
      const before = entries.get(key)?.served;
      const fresh = await loadServed(context, source, before);
      // The other prompts of a set have moved with this one, and must not be served as they were until their own refresh.
      if (fresh !== before) {
        for (const { name } of (await context.registry.setsOf(fresh.name)).flat())
          if (name !== fresh.name) changed(name);
      }
      return fresh;
    });
    // A change takes the load out of the map: what it read may be from before, and is not kept.
    const ends = () => loads.get(key)?.served === served && loads.delete(key);
    const served: Promise<Served> = read.then(
      (fresh) => {
        if (ends()) keep(key, fresh);
        return fresh;
      },
      (error) => {
        const entry = ends() ? entries.get(key) : undefined;
        if (isRefusal(error)) entries.delete(key);
        else if (entry) Object.assign(entry, { askedAt: clock(), failing: true });
        throw error;
      },
    );
    served.catch(() => {}); // A refresh that nobody waits for is told in the health report.
    const name = typeof source === "string" ? source.replace(/@.*/s, "") : source.name;
    loads.set(key, { name: name.normalize("NFC"), served });
    return served;
  }

  function changed(name?: string): void {
    for (const [key, each] of loads) if (name === undefined || each.name === name) loads.delete(key);
    for (const entry of entries.values()) {
      if (name === undefined || entry.served.name === name) Object.assign(entry, { outdated: true, failing: false });
    }
  }

  function keep(key: string, served: Served): void {
    const now = clock();
    entries.set(key, { served, askedAt: now, usedAt: now });
    const excess = entries.size - settings.current.serving.maxPrompts;
    if (excess <= 0) return;
    const byUse = [...entries].filter(([other]) => other !== key).sort(([, a], [, b]) => a.usedAt - b.usedAt);
    for (const [other] of byUse.slice(0, excess)) entries.delete(other);
  }

  async function awaited(key: string, entry: Entry, refresh: Promise<Served>): Promise<Served> {
    const lastKnown = () => entries.get(key)?.served;
    if (await within(longestWaitMs, refresh)) return refresh.catch((error) => lastKnown() ?? Promise.reject(error));
    entry.failing = true;
    return lastKnown() ?? refresh;
  }

  return {
    get(source) {
      const key = keyOf(source);
      const entry = entries.get(key);
      if (!entry) return load(key, source);
      entry.usedAt = clock();
      const [age, refreshMs] = [Math.abs(entry.usedAt - entry.askedAt), settings.current.serving.refreshSeconds * 1000];
      if (age < refreshMs && (!entry.outdated || entry.failing)) return entry.served;
      const refresh = load(key, source);
      const waits = entry.outdated || refreshMs === 0 || age >= refreshMs + idleMs;
      // One request has found the store in trouble; the others need not wait to find the same.
      const overdue = entry.failing && (refreshMs > 0 || age >= longestWaitMs);
      return waits && !overdue ? awaited(key, entry, refresh) : entry.served;
    },
    changed,
    erased() {
      loads.clear();
      // Not kept as the last known either: better no answer than one with an erased example.
      for (const [key, { served }] of entries) if (holdsExamples(served)) entries.delete(key);
    },
    report: () => ({ prompts: entries.size, stale: [...entries.values()].filter(({ failing }) => failing).length }),
  };
}

/** The store answered, and has nothing to serve. */
const isRefusal = (error: unknown) => isWhetstoneError(error, "NOT_FOUND", "INVALID_ARGUMENT", "INVALID_PROMPT");

function keyOf(source: string | InlinePrompt): string {
  if (typeof source === "string") return `ref ${source}`;
  if (typeof source?.name === "string") return asText(source, "prompt");
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    "A prompt needs a name to be served, as its executions are filed under it.",
    {
      hint: 'Give "name", "name@label" or { name, template }.',
    },
  );
}

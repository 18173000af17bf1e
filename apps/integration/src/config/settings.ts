import { type Clock, canonicalJson, type DocumentStore, messageOf, parsed } from "@x/core";
import { type Config, type ConfigInput, configSchema } from "./schema.js";

/** Each field comes from the store, else from the `config` option, else from its default. */
export interface Settings {
  /** As of the last `read` or `change`. */
  readonly current: Config;
  /** Why the last `read` kept the configuration from before it. */
  readonly fault?: { readonly of: "store" | "config"; readonly problem: string };
  /** Never fails: where the store or what it holds cannot be read, the last good configuration stays. */
  read(): Promise<Config>;
  /** Stores a JSON merge patch, in which `null` gives a field back to its default. */
  change(patch: ConfigPatch): Promise<Config>;
}

type Patch<T> = T extends readonly unknown[] ? T : T extends object ? { [K in keyof T]?: Patch<T[K]> | null } : T;
export type ConfigPatch = Patch<ConfigInput>;

const [kind, id] = ["config", "config"];

export function createSettings(documents: DocumentStore, base: ConfigInput | undefined, now: Clock): Settings {
  let current = checked(base ?? {});
  let fault: Settings["fault"];
  // Reads overlap, and one that began before a change or a later read must not undo it.
  let [begun, applied] = [0, 0];

  function apply(turn: number, config: Config, problem?: Settings["fault"]): Config {
    if (turn > applied) [applied, current, fault] = [turn, config, problem];
    return current;
  }

  return {
    get current() {
      return current;
    },
    get fault() {
      return fault;
    },
    async read() {
      const turn = ++begun;
      let stored: unknown;
      try {
        stored = (await documents.get(kind, id))?.body;
      } catch {
        return apply(turn, current, { of: "store", problem: "The store cannot be read." });
      }
      try {
        return apply(turn, checked(patched(base, stored ?? {})));
      } catch (error) {
        return apply(turn, current, {
          of: "config",
          problem: `The stored configuration is not valid: ${messageOf(error)}`,
        });
      }
    },
    async change(patch) {
      canonicalJson(patch); // Refuses nesting without end.
      for (;;) {
        const stored = await documents.get(kind, id);
        const body = patched(stored?.body, patch);
        const next = checked(patched(base, body));
        const change = { kind, id, body, at: now(), expected: stored?.revision ?? null };
        if (await documents.write([change])) return apply(++begun, next);
      }
    },
  };
}

const checked = (config: unknown) => parsed(configSchema, config, "config", "The configuration is unchanged.");

const isObject = (value: unknown): value is object => Object.prototype.toString.call(value) === "[object Object]";

/** RFC 7396. */
function patched(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const fields = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) fields.delete(key);
    else if (value !== undefined) fields.set(key, patched(fields.get(key), value));
  }
  return Object.fromEntries(fields);
}

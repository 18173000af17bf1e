import { type Clock, type DocumentStore, WhetstoneError } from "@x/core";
import { type Config, type ConfigInput, configSchema } from "./schema.js";

/** Each field comes from the store, else from the `config` option, else from its default. */
export interface Settings {
  /** As of the last `read` or `change`. */
  readonly current: Config;
  read(): Promise<Config>;
  /** Stores a JSON merge patch, in which `null` gives a field back to its default. */
  change(patch: ConfigPatch): Promise<Config>;
}

type Patch<T> = T extends readonly unknown[] ? T : T extends object ? { [K in keyof T]?: Patch<T[K]> | null } : T;
export type ConfigPatch = Patch<ConfigInput>;

const [kind, id] = ["config", "config"];

export function createSettings(documents: DocumentStore, base: ConfigInput = {}, clock: Clock = Date.now): Settings {
  const resolve = (stored: unknown) => checked(patched(base, stored ?? {}));
  let current = checked(base);
  return {
    get current() {
      return current;
    },
    async read() {
      current = resolve((await documents.get(kind, id))?.body);
      return current;
    },
    async change(patch) {
      for (;;) {
        const stored = await documents.get(kind, id);
        const body = patched(stored?.body, patch);
        const next = checked(patched(base, body));
        const change = { kind, id, body, at: Math.floor(clock()), expected: stored?.revision ?? null };
        if (!(await documents.write([change]))) continue;
        current = next;
        return current;
      }
    },
  };
}

function checked(config: unknown): Config {
  const { data, error } = configSchema.safeParse(config);
  const issue = error?.issues[0];
  if (!issue) return data as Config;
  throw new WhetstoneError("INVALID_ARGUMENT", `${issue.message}.`, {
    place: { field: issue.path.join(".") || "config" },
    hint: "The configuration is unchanged.",
  });
}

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

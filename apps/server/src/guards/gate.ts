import { type Clock, type Scope, WhetstoneError } from "@x/core";
import type { Key, Keys } from "@x/integration";
import { Refusal } from "../errors.js";
import { createBuckets } from "./rate.js";

export interface Caller {
  /** Absent while the server needs none. */
  readonly key?: Key;
  readonly scopes: readonly Scope[];
}

/** Admits the holder of a secret, or throws. The scope `any` takes every valid key. It answers at once where it can. */
export interface Gate {
  (secret: string | undefined, scope: Scope | "any"): Caller | Promise<Caller>;
  /** Whether the keys can be read. Asking often costs the store no more than asking once a second. */
  isReady(): Promise<boolean>;
}

interface GateOptions {
  readonly keys: Pick<Keys, "read">;
  /** Whether callers need no key until one exists. */
  readonly mayBeOpen: boolean;
  readonly requestsPerSecond: number;
  readonly clock: Clock;
}

/** Keys are read again in the background after the first, and not trusted after the second. */
const [refreshMs, trustMs] = [1000, 3000];
const everyScope: readonly Scope[] = ["read", "record", "execute", "admin"];

export function createGate({ keys, mayBeOpen, requestsPerSecond, clock }: GateOptions): Gate {
  const takeRequest = createBuckets(requestsPerSecond, clock);
  const takeLookup = createBuckets(20, clock);
  let open = mayBeOpen;
  let known: Awaited<ReturnType<Keys["read"]>> | undefined;
  let knownAt = -Infinity;
  let reading: Promise<void> | undefined;

  function read(): Promise<void> {
    const startedAt = clock();
    reading ??= orTimeOut(keys.read())
      .then((found) => {
        [known, knownAt] = [found, startedAt];
        open &&= !found.exist;
      })
      .finally(() => {
        reading = undefined;
      });
    return reading;
  }

  function admit(secret: string | undefined, key: Key | undefined, scope: Scope | "any"): Caller {
    if (!takeRequest(key?.id ?? "")) {
      const who = key ? "A key" : "Callers with no valid key, together,";
      throw new Refusal("RATE_LIMITED", `${who} may make ${requestsPerSecond} requests a second.`, {
        headers: { "retry-after": "1" },
      });
    }
    if (!key && !open) {
      throw new Refusal("UNAUTHENTICATED", secret ? "This key is unknown or revoked." : "This server needs a key.", {
        hint: 'Send "Authorization: Bearer KEY", with a key from "whetstone keys create".',
        headers: { "www-authenticate": "Bearer" },
      });
    }
    const scopes = !key || key.scopes.includes("admin") ? everyScope : key.scopes;
    if (scope === "any" || scopes.includes(scope)) return { key, scopes };
    throw new Refusal("FORBIDDEN", `This needs the scope "${scope}", and the key has only "${scopes.join('", "')}".`);
  }

  const gate: Gate = (secret, scope) => {
    const find = () => (secret ? known?.find(secret) : undefined);
    if (!open && !secret) return admit(secret, undefined, scope);
    const age = Math.abs(clock() - knownAt);
    const key = find();
    const admitLater = () => admit(secret, find(), scope);
    // A key may be newer than a read that is under way. A flood of unknown ones must not become a flood of queries.
    if (open || (!key && takeLookup(""))) return (reading?.then(read) ?? read()).then(admitLater);
    if (age >= trustMs) return read().then(admitLater);
    // If this fails, the read that a caller has to wait for will say so.
    if (age >= refreshMs && !reading) read().catch(() => {});
    return admit(secret, key, scope);
  };
  gate.isReady = async () => {
    if (Math.abs(clock() - knownAt) >= refreshMs) await read().catch(() => {});
    return Math.abs(clock() - knownAt) < trustMs;
  };
  return gate;
}

function orTimeOut<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = () => reject(new WhetstoneError("STORE_FAILED", `Reading the keys took over ${trustMs} ms.`));
    const timer = setTimeout(late, trustMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** The key in an Authorization header: a bearer token, or with `basic` also the password of HTTP Basic. */
export function secretOf(header: string | undefined, { basic = false } = {}): string | undefined {
  const [, scheme = "", value] = /^(bearer|basic) +(\S+)$/i.exec(header ?? "") ?? [];
  if (scheme.length === "bearer".length) return value;
  if (!basic || !value) return undefined;
  const pair = Buffer.from(value, "base64").toString();
  return pair.slice(pair.indexOf(":") + 1);
}

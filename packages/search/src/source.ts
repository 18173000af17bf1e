import { WhetstoneError } from "@x/core";
import type { Kind, Scope, Source } from "./types.js";

const examples = {
  space: "a space, such as query() or nested() gives",
  search: "a search policy, such as depthFirst()",
  prompting: "a prompting policy, such as sample()",
  abduction: "an abduction policy, such as abductAndSaturate()",
};

export function checkKind<K extends Kind>(source: unknown, kind: K, what: string): Source<K> {
  if (typeof source === "object" && source !== null && "kind" in source && source.kind === kind) {
    return source as Source<K>;
  }
  throw new WhetstoneError("INVALID_ARGUMENT", `${what} must be ${examples[kind]}.`);
}

/** The run's policy for this name wins, so that a strategy never has to be edited to be searched another way. */
export function policyFor<K extends Kind>(scope: Scope, kind: K, name: string, otherwise: Source<K>): Source<K> {
  return checkKind(scope.runtime.policies.get(name) ?? otherwise, kind, `The policy for "${name}"`);
}

export async function firstOf<T>(stream: AsyncIterable<T>): Promise<T | undefined> {
  for await (const item of stream) return item;
  return undefined;
}

/** A scope that counts the requests made under it. */
export function watched(outer: Scope): { scope: Scope; requests: { granted: number; refused: number } } {
  const requests = { granted: 0, refused: 0 };
  const onRequest = (granted: boolean) => {
    requests[granted ? "granted" : "refused"]++;
    outer.onRequest?.(granted);
  };
  return { scope: { ...outer, onRequest }, requests };
}

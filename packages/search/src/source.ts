import { type Budget, type Variables, WhetstoneError } from "@x/core";
import type { Problem } from "./abduction/abduction.js";
import type { Query } from "./query.js";
import type { Runtime } from "./run/runtime.js";
import type { Steps } from "./steps.js";
import type { Tree } from "./tree.js";

/** One element of a stream. */
export interface Found<T> {
  readonly value: T;
  readonly steps?: Steps;
  readonly confidence?: number;
  readonly isDefault?: boolean;
}

/** What a stream runs under. Combinators hand a narrowed copy to what they wrap. */
export interface Scope {
  readonly signal: AbortSignal;
  readonly runtime: Runtime;
  readonly budget: Budget;
  /** Hears whether each request to spend was granted. */
  readonly onRequest?: (granted: boolean) => void;
  /** The ambient policies. */
  readonly policy: SearchPolicy;
  readonly prompting: PromptingPolicy;
  readonly description?: string;
  readonly nesting: number;
  /** The traced node whose candidates are being drawn. */
  readonly node?: number;
}

export interface Subjects {
  readonly space: undefined;
  readonly search: Tree;
  readonly prompting: Query;
  readonly abduction: Problem;
}

export type Kind = keyof Subjects;

/** Spaces and policies are all lazy streams, and differ only in what they are given. So one set of combinators serves. */
export interface Source<K extends Kind, T = unknown> {
  readonly kind: K;
  readonly name: string;
  /** What a space depends on. A replay must give the same. */
  readonly inputs?: Variables;
  readonly open: (scope: Scope, subject: Subjects[K]) => AsyncIterable<Found<T>>;
}

/** Candidates to branch over. Nothing is computed until a policy asks for the next. */
export type Space<T> = Source<"space", T>;
export type SearchPolicy = Source<"search">;
export type PromptingPolicy = Source<"prompting">;
export type AbductionPolicy = Source<"abduction">;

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

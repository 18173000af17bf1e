import { type BudgetLimits, createBudget, WhetstoneError } from "@x/core";
import { checkBudget, checkCounts } from "./check.js";
import { keyOf } from "./key-of.js";
import { checkKind, watched } from "./source.js";
import type { Found, Kind, Scope, Source, Space, Subjects } from "./types.js";

function checkSource(source: unknown): void {
  if ("open" in Object(source)) return;
  throw new WhetstoneError("INVALID_ARGUMENT", "A combinator takes a space or a policy.", {
    hint: "Call the policy, as in depthFirst(). To make a space of a list, write nested(() => branch(list)).",
  });
}

function transform<K extends Kind, T, U>(
  source: Source<K, T>,
  change: (stream: AsyncIterable<Found<T>>) => AsyncIterable<Found<U>>,
): Source<K, U> {
  checkSource(source);
  return { ...source, open: (scope, subject) => change(source.open(scope, subject)) };
}

/** Stops after `count` values, without drawing another. */
export function take<K extends Kind, T>(source: Source<K, T>, count: number): Source<K, T> {
  checkCounts({ count });
  return transform(source, async function* (stream) {
    let left = count;
    if (left === 0) return;
    for await (const found of stream) {
      yield found;
      if (--left === 0) return;
    }
  });
}

/** Gives each use of `source` a budget of its own, which also draws on every budget around it. */
export function limit<K extends Kind, T>(source: Source<K, T>, budget: BudgetLimits): Source<K, T> {
  checkSource(source);
  checkBudget(budget);
  return {
    ...source,
    open: (scope, subject) => source.open({ ...scope, budget: createBudget(budget, scope.budget) }, subject),
  };
}

export function filter<K extends Kind, T, U extends T>(
  source: Source<K, T>,
  keep: (value: T) => value is U,
): Source<K, U>;
export function filter<K extends Kind, T>(
  source: Source<K, T>,
  keep: (value: T) => boolean | Promise<boolean>,
): Source<K, T>;
export function filter<K extends Kind, T>(source: Source<K, T>, keep: (value: T) => unknown): Source<K, T> {
  return transform(source, async function* (stream) {
    for await (const found of stream) if (await keep(found.value)) yield found;
  });
}

/** Drops a value whose key has been seen. Keys are compared as JSON. */
export function unique<K extends Kind, T>(source: Source<K, T>, by?: (value: T) => unknown): Source<K, T> {
  return transform(source, async function* (stream) {
    const seen = new Set<string>();
    for await (const found of stream) {
      const key = keyOf(by ? by(found.value) : found.value);
      if (seen.has(key)) continue;
      seen.add(key);
      yield found;
    }
  });
}

/** Reads all of `source`, then gives each distinct value once: the most frequent first, the earliest among equals. */
export function vote<K extends Kind, T>(source: Source<K, T>, by?: (value: T) => unknown): Source<K, T> {
  return transform(source, async function* (stream) {
    const tally = new Map<string, { found: Found<T>; votes: number }>();
    for await (const found of stream) {
      const key = keyOf(by ? by(found.value) : found.value);
      const entry = tally.get(key) ?? { found, votes: 0 };
      tally.set(key, entry);
      entry.votes++;
    }
    for (const { found } of [...tally.values()].sort((a, b) => b.votes - a.votes)) yield found;
  });
}

/** `main`, or `other` if that gives nothing. */
export function orElse<K extends Kind, T, U>(main: Source<K, T>, other: Source<NoInfer<K>, U>): Source<K, T | U> {
  checkSource(main);
  checkKind(other, main.kind, "The second argument of orElse");
  return {
    ...main,
    async *open(scope, subject) {
      let any = false;
      for await (const found of main.open(scope, subject)) {
        any = true;
        yield found;
      }
      if (!any) yield* other.open(scope, subject);
    },
  };
}

/** Offers `fallback` if the space gives nothing. A solution that rests on it has `isDefault`. */
export function nofail<T, const U>(space: Space<T>, fallback: U): Space<T | U> {
  return orElse(space, {
    ...space,
    async *open() {
      yield { value: fallback, isDefault: true };
    },
  });
}

export interface SequenceOptions {
  /** Stop after a source that was refused everything it asked to spend. Default: true. */
  readonly stopOnRefusal?: boolean;
  /** Default: 1,000. */
  readonly maxLength?: number;
}

/** Everything from each of `sources` in turn. The list may be endless. */
export function sequence<K extends Kind, T>(
  sources: Iterable<Source<K, T>>,
  { stopOnRefusal = true, maxLength = 1000 }: SequenceOptions = {},
): Source<K, T> {
  checkCounts({ maxLength }, 1);
  // A generator can be read once, but a policy is used many times.
  const iterator = sources[Symbol.iterator]();
  const known: Source<K, T>[] = [];
  function at(place: number): Source<K, T> | undefined {
    if (place === known.length) {
      const next = iterator.next();
      if (!next.done) known.push(next.value);
    }
    return known[place];
  }
  const first = at(0);
  if (!first) throw new WhetstoneError("INVALID_ARGUMENT", "A sequence needs at least one policy or space.");
  checkSource(first);
  return {
    ...first,
    async *open(outer: Scope, subject: Subjects[K]) {
      for (let place = 0, source = at(0); source && !outer.runtime.outOfNodes; source = at(++place)) {
        if (place === maxLength) {
          outer.runtime.limitsHit.add("maxLength");
          return;
        }
        checkKind(source, first.kind, `Item ${place + 1} of the sequence`);
        const { scope, requests } = watched(outer);
        yield* source.open(scope, subject);
        if (stopOnRefusal && requests.refused > 0 && requests.granted === 0) return;
      }
    },
  };
}

import { messageOf } from "@x/core";
import { logOf } from "./check.js";
import { checkKind } from "./source.js";
import type { Cancellable, Space, Strategy, Work } from "./types.js";

/** Goes on with one of `choices`. The policy decides which are tried, and when. */
export function* branch<const T>(choices: Space<T> | Iterable<T> | AsyncIterable<T>, name?: string): Strategy<T> {
  // Copied, because the first child goes on with the live strategy, which may change its own array.
  if (Array.isArray(choices) || choices instanceof Set) {
    return (yield { kind: "branch", name: name ?? "branch", choices: [...choices] }) as T;
  }
  const space = isIterable(choices)
    ? spaceOf(choices)
    : checkKind(choices, "space", "The argument of branch, unless it is a list,");
  return (yield { kind: "branch", name: name ?? space.name, choices: space }) as T;
}

function isIterable(choices: unknown): choices is Iterable<unknown> | AsyncIterable<unknown> {
  return Symbol.iterator in Object(choices) || Symbol.asyncIterator in Object(choices);
}

function spaceOf(choices: Iterable<unknown> | AsyncIterable<unknown>): Space<unknown> {
  return {
    kind: "space",
    name: "branch",
    async *open() {
      for await (const value of choices) yield { value };
    },
  };
}

/** Ends this path. Write `return yield* fail()` to have TypeScript narrow what follows. */
export function* fail(reason = ""): Strategy<never> {
  return (yield { kind: "fail", reason }) as never;
}

/** Multiplies the path's confidence by a number from 0 to 1. */
export function* factor(confidence: number): Strategy<void> {
  yield { kind: "factor", log: logOf(confidence, "A factor") };
}

/** Replaces the path's confidence with a number from 0 to 1. */
export function* value(confidence: number): Strategy<void> {
  yield { kind: "value", log: logOf(confidence, "A value") };
}

/** Runs slow, random or asynchronous work once, and remembers its result or error. With a name, it is one of the solution's steps. */
export function* compute<T>(run: (options: Cancellable) => T, name?: string): Strategy<Awaited<T>> {
  try {
    const result = (yield { kind: "compute", name, run }) as Awaited<T>;
    if (name) yield { kind: "step", step: { tool: name, result } };
    return result;
  } catch (error) {
    if (name) yield { kind: "step", step: { tool: name, error: messageOf(error) } };
    throw error;
  }
}

/** Gives a strategy the description that `guess` sends, there and in all that it calls, up to the next description. */
export function described<Args extends unknown[], T>(
  description: string,
  strategy: (...args: Args) => Strategy<T>,
): (...args: Args) => Strategy<T> {
  return function* (...args) {
    const inner = strategy(...args);
    let next = inner.next();
    while (!next.done) {
      const effect = next.value;
      let answer: unknown;
      try {
        answer = yield effect.kind === "branch" ? { description, ...effect } : effect;
      } catch (error) {
        next = inner.throw(error);
        continue;
      }
      next = inner.next(answer);
    }
    return next.value;
  };
}

export function isStrategy(candidate: unknown): candidate is Strategy<unknown> {
  return Object.prototype.toString.call(candidate) === "[object Generator]";
}

const inline = Symbol("inline");
const neverAborted = { signal: new AbortController().signal };

/** A generator cannot be remembered, so only the fact that it was one is, and each replay makes its own. */
export function* perform<T>(work: (options: Cancellable) => Work<T>): Strategy<T> {
  const result = yield* compute((options) => {
    const started = work(options);
    return isStrategy(started) ? inline : started;
  });
  return result === inline ? yield* work(neverAborted) as Strategy<T> : (result as T);
}

import { checkCounts } from "./check.js";
import { firstOf, policyFor } from "./source.js";
import { join, type Steps } from "./steps.js";
import { treeOf } from "./tree.js";
import type { Found, SearchPolicy, Space, Strategy } from "./types.js";

export interface NestedOptions {
  /** For `policies` and the trace. */
  readonly name?: string;
  /** Default: the ambient one, which is that of the enclosing strategy. */
  readonly policy?: SearchPolicy;
}

/** The solutions of another strategy, as candidates. It is a search of its own, which siblings do not replay. */
export function nested<T>(strategy: () => Strategy<T>, { name = "nested", policy: own }: NestedOptions = {}): Space<T> {
  return {
    kind: "space",
    name,
    async *open(scope) {
      if (scope.nesting >= scope.runtime.maxNesting) {
        scope.runtime.limitsHit.add("maxNesting");
        return;
      }
      const policy = policyFor(scope, "search", name, own ?? scope.policy);
      yield* policy.open({ ...scope, policy, nesting: scope.nesting + 1 }, treeOf(strategy)) as AsyncIterable<Found<T>>;
    },
  };
}

export interface IterateOptions extends NestedOptions {
  /** Default: 100. */
  readonly maxRounds?: number;
}

/** Runs `next` again and again, each time on the state that its first solution gave, and offers the values. */
export function iterate<State, T>(
  initial: State,
  next: (state: State) => Strategy<{ readonly state: State; readonly value?: T }>,
  { maxRounds = 100, name = "iterate", policy }: IterateOptions = {},
): Space<T> {
  checkCounts({ maxRounds });
  return {
    kind: "space",
    name,
    async *open(scope) {
      let state = initial;
      let steps: Steps | undefined;
      for (let round = 0; round < maxRounds; round++) {
        const found = await firstOf(nested(next.bind(undefined, state), { name, policy }).open(scope, undefined));
        if (!found) return;
        state = found.value.state;
        steps = join(steps, found.steps);
        if (found.value.value !== undefined) yield { ...found, value: found.value.value, steps };
      }
      scope.runtime.limitsHit.add("maxRounds");
    },
  };
}

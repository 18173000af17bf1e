import { policyFor } from "../source.js";
import { branch } from "../strategy.js";
import type { AbductionPolicy, Problem, Space, Strategy } from "../types.js";
import { abductAndSaturate } from "./abduct-and-saturate.js";

export interface AbductionOptions<Fact, Proof, Feedback> extends Problem<Fact, Proof, Feedback> {
  /** For `policies` and the trace. Default: `abduction`. */
  readonly name?: string;
  /** Default: `abductAndSaturate()`. */
  readonly policy?: AbductionPolicy;
}

/** Proves `goal` by proving first what its failed attempts suggest. */
export function abduction<Fact, Proof, Feedback>(options: AbductionOptions<Fact, Proof, Feedback>): Strategy<Proof> {
  const { name = "abduction", policy = abductAndSaturate(), goal } = options;
  const space: Space<unknown> = {
    kind: "space",
    name,
    inputs: { goal },
    open: (scope) => policyFor(scope, "abduction", name, policy).open(scope, options),
  };
  return branch(space as Space<Proof>);
}

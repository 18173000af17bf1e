import { type AbductionPolicy, policyFor, type Space } from "../source.js";
import { branch, type Cancellable, type Strategy, type Work } from "../strategy.js";
import { abductAndSaturate } from "./abduct-and-saturate.js";

export type ProofAttempt<Proof, Feedback> =
  | { readonly status: "proved"; readonly proof: Proof }
  | { readonly status: "disproved" }
  | { readonly status: "open"; readonly feedback: Feedback };

export interface Problem<Fact = unknown, Proof = unknown, Feedback = unknown> {
  readonly goal: Fact;
  prove(fact: Fact, proved: ReadonlyMap<Fact, Proof>, options: Cancellable): Work<ProofAttempt<Proof, Feedback>>;
  /** Facts that might help, from the feedback on one that is still open. */
  suggest(feedback: Feedback, options: Cancellable): Work<readonly Fact[]>;
  /** The first of `known` that means the same as `fact`, if any. Facts with equal JSON are the same without it. */
  equivalent?(fact: Fact, known: readonly Fact[], options: Cancellable): Work<Fact | undefined>;
  /** Whether the proved facts imply `fact`, which then is not worth proving. */
  redundant?(fact: Fact, proved: readonly Fact[], options: Cancellable): Work<boolean>;
}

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

import type { ScorerInput } from "../scorers/scorer.js";

/** An assertion's finding, before any `not-`. */
export interface Finding {
  readonly holds: boolean;
  /** Absent: 1 where it holds, otherwise 0. */
  readonly score?: number;
  readonly detail?: string;
  /** It could not be checked, which fails it with a `not-` too. */
  readonly isBroken?: boolean;
}

export interface Check {
  /** Completes "The answer should". */
  readonly demand: string;
  run(input: ScorerInput): Finding | Promise<Finding>;
}

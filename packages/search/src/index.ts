export { abductAndSaturate } from "./abduction/abduct-and-saturate.js";
export { abduction } from "./abduction/abduction.js";
export { type Rejection, reject } from "./answer.js";
export { filter, limit, nofail, orElse, sequence, take, unique, vote } from "./combinators.js";
export { guess } from "./guess.js";
export { type Interaction, type InteractStats, interact, tool } from "./interact.js";
export { iterate, nested } from "./nested.js";
export { bestFirst } from "./policies/best-first.js";
export { computeOnly, depthFirst } from "./policies/depth-first.js";
export { parallel } from "./policies/parallel.js";
export { sample } from "./policies/sample.js";
export { type QueryOptions, query } from "./query.js";
export { type SearchRun, search } from "./run/search.js";
export { formatTrace, type SearchTrace } from "./run/trace.js";
export type { Solution, Step } from "./steps.js";
export { branch, compute, described, factor, fail, value } from "./strategy.js";
export type {
  AbductionPolicy,
  Effect,
  Host,
  PromptingPolicy,
  ProofAttempt,
  SearchOptions,
  SearchPolicy,
  Source,
  Space,
  Strategy,
} from "./types.js";

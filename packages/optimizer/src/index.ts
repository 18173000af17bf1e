export { chain } from "./chain.js";
export { type Optimized, type OptimizeOptions, optimize, smallestBudget } from "./optimize.js";
export { optimizerNamed } from "./optimizers/named.js";
export type { Candidate, Optimizer, Proposal, Search } from "./search.js";

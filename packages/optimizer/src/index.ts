export { chain, forSection } from "./chain.js";
export { type Optimized, type OptimizeOptions, optimize, smallestBudget } from "./optimize.js";
export { auto } from "./optimizers/auto.js";
export { type CompressOptions, compress, defaultMargin } from "./optimizers/compress.js";
export { fewShot, knnFewShot } from "./optimizers/few-shot.js";
export { type GepaOptions, gepa } from "./optimizers/gepa/gepa.js";
export { instructions } from "./optimizers/instructions.js";
export { type OptimizerSettings, optimizerNamed } from "./optimizers/named.js";
export type { Candidate, Optimizer, Proposal, Search } from "./search.js";

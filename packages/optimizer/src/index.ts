export { chain, forSection } from "./chain.js";
export { type Optimized, type OptimizeOptions, optimize, smallestBudget } from "./optimize.js";
export { auto } from "./optimizers/auto.js";
export { type CompressOptions, compress, defaultMargin } from "./optimizers/compress.js";
export { type CotDistillationOptions, cotDistillation } from "./optimizers/cot-distillation/cot-distillation.js";
export { type Trace, tracesOf } from "./optimizers/cot-distillation/traces.js";
export { fewShot, knnFewShot } from "./optimizers/few-shot.js";
export { type GepaOptions, gepa } from "./optimizers/gepa/gepa.js";
export { instructions } from "./optimizers/instructions.js";
export { iterate, iteratePrompt } from "./optimizers/iterate/iterate.js";
export type { Iterated, IterateOptions, Iteration } from "./optimizers/iterate/loop.js";
export {
  type Advice,
  type AdviceOptions,
  analyzeFailures,
  suggestImprovements,
} from "./optimizers/meta-prompt/advice.js";
export { type MetaPromptOptions, metaPrompt } from "./optimizers/meta-prompt/meta-prompt.js";
export { type MiproOptions, mipro } from "./optimizers/mipro/mipro.js";
export { type OptimizerSettings, optimizerNamed } from "./optimizers/named.js";
export { type PrefpoOptions, prefpo } from "./optimizers/prefpo/prefpo.js";
export type { FailureCategory } from "./optimizers/section-hints/categories.js";
export { type SectionHintsOptions, sectionHints } from "./optimizers/section-hints/section-hints.js";
export type { Candidate, Optimizer, Proposal, Search } from "./search.js";

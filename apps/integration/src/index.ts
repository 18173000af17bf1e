export type { CompareResult } from "./compare-prompts.js";
export type { ModelSource, WhetstoneOptions } from "./context.js";
export { createWhetstone, type MoveOptions, type Whetstone } from "./create-whetstone.js";
export type { EvaluateResult } from "./evaluate-prompt.js";
export type { ImproveOptions, ImproveResult } from "./improve/options.js";
export type { DataRunOptions, Progress, RunReport } from "./run.js";
export type { DataSource, PromptSource } from "./sources.js";

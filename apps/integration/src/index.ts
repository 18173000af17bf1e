export { parseTable } from "@x/evaluator";
export { feedbackTypes } from "@x/feedback";
export type { DataSource, ImproveEstimate, Progress, RunReport } from "@x/improve";
export type { Review } from "@x/judging";
export type { LangfuseScore, LangfuseSpan } from "@x/langfuse";
export type { ModelSource } from "@x/models";
export type { RolloutOptions } from "@x/rollouts";
export { runRequestSchema } from "@x/runs";
export type {
  ExecuteOptions,
  Execution,
  ExecutionPart,
  ExecutionStream,
  Flag,
  Health,
  InlinePrompt,
  Outcome,
  Resolved,
  ResolveOptions,
} from "@x/serving";
export { executionIdOf } from "@x/serving";
export type { Verification } from "@x/store";
export type { Program, ProgramInput } from "@x/tasks";
export type { LabelMove } from "./adapter.js";
export type { CompareOptions, CompareResult } from "./compare-prompts.js";
export { type Config, configSchema } from "./config/schema.js";
export type { ConfigPatch } from "./config/settings.js";
export { createWhetstone, type Whetstone } from "./create-whetstone.js";
export type { EvaluateOptions, EvaluateResult, Finished } from "./evaluate-prompt.js";
export type { Explanation } from "./explain.js";
export type { GridOptions, GridResult } from "./grid.js";
export type { SearchedForPeople } from "./improve/for-people.js";
export type { ImproveOptions, ImproveResult } from "./improve/options.js";
export type { JudgeOptions, JudgeResult } from "./judging/members.js";
export type { Key, Keys } from "./keys/keys.js";
export { storeLocation, type WhetstoneOptions } from "./options.js";
export type { MoveOptions } from "./promote.js";
export type { DataRunOptions } from "./run.js";
export type { PromptSource } from "./sources.js";
export type { WorkerEvent } from "./worker/duties.js";
export type { Worker } from "./worker/worker.js";

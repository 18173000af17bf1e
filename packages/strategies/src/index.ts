export type { BuiltPrompt } from "./build/assemble.js";
export { buildPrompt } from "./build/build-prompt.js";
export type { BuildOptions, Passage } from "./build/options.js";
export { type ChainOptions, chainOfThought, fewShot, wrapWithReasoning, zeroShot } from "./chain-of-thought.js";
export { extractAnswer } from "./run/extract-answer.js";
export { mostCalls, type RunOptions, runStrategy, type StrategyResult } from "./run/run-strategy.js";
export type { RunnableTool } from "./run/tools.js";
export { type Strategy, type StrategyName, strategies } from "./strategies.js";
export { createSystemPrompts, type SystemPrompt, type SystemPrompts } from "./system-prompts.js";

export type { Move, Version, VersionInfo } from "@x/core";
export type { CommitOptions } from "./commit.js";
export { diffPrompts } from "./diff/diff-prompts.js";
export { formatPrompt } from "./files/format-prompt.js";
export { isPromptFile, readPromptFile } from "./files/read-prompt-file.js";
export type { LabelOptions, RollbackOptions } from "./labels.js";
export { memoryPromptStore } from "./memory-prompt-store.js";
export { createRegistry, type LogEntry, type Registry, type RegistryOptions } from "./registry.js";
export type { VersionRef } from "./resolve.js";

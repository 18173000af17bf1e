export type { Move, Version, VersionInfo } from "@x/core";
export type { BranchOptions } from "./branches.js";
export type { ListOptions, PromptInfo } from "./catalog.js";
export type { CommitOptions } from "./commit.js";
export { diffPrompts } from "./diff/diff-prompts.js";
export { applyEdits, type DiffOptions, diffText, type TextDiff, type TextEdit } from "./diff/diff-text.js";
export { applyPatch, type Change, createPatch, type Patch } from "./diff/patch.js";
export { dotpromptEngine } from "./files/dotprompt/engine.js";
export { type PromptEntry, type RefusedEntry, readPromptDetails } from "./files/entries.js";
export { formatPrompt } from "./files/format-prompt.js";
export { type LoadedPrompts, loadPrompts } from "./files/load-prompts.js";
export { isPromptFile, readPromptFile } from "./files/read-prompt-file.js";
export type { Use } from "./includes/used-by.js";
export type { LabelOptions, RollbackOptions } from "./labels.js";
export type { LogEntry, LogOptions } from "./log.js";
export { memoryPromptStore } from "./memory-prompt-store.js";
export type { Conflict, Resolution } from "./merge/conflict.js";
export type { MergeOptions, MergeResult } from "./merge/merge.js";
export { mergePrompts, type PromptMerge, type Resolutions } from "./merge/merge-prompts.js";
export { createRegistry, type Registry, type RegistryOptions } from "./registry.js";
export type { VersionRef } from "./resolve.js";
export { type SchemaContext, schemaContext } from "./schema-context.js";
export type { SyncState } from "./sync/compare.js";
export { formatTypes } from "./sync/format-types.js";
export {
  folderStatus,
  type PushOptions,
  pullFolder,
  pushFolder,
  type SyncEntry,
  type SyncOptions,
  type SyncResult,
} from "./sync/sync-folder.js";
export { checkInput } from "./validate/check-input.js";
export { type Finding, type Validation, validatePrompt } from "./validate/validate-prompt.js";

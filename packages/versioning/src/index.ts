export * from "./edge.js";
export { readPromptDetails } from "./files/entries.js";
export { fromParameters } from "./files/foreign/settings.js";
export { loadPrompts } from "./files/load-prompts.js";
export { isPromptFile, readPromptFile } from "./files/read-prompt-file.js";
export { readWithIncludes } from "./sync/folder-includes.js";
export { formatTypes } from "./sync/format-types.js";
export { folderStatus, pullFolder, pushFolder, type SyncEntry, type SyncResult } from "./sync/sync-folder.js";
export { holdFile } from "./sync/write-back.js";

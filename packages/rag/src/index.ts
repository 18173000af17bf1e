export type { Built, Source } from "./assemble.js";
export { contextWriter } from "./block.js";
export { type BuiltPrompt, buildContext, buildFromTemplate, buildPrompt } from "./build.js";
export { type Citation, type CitationCheck, checkCitations } from "./check-citations.js";
export type { Chunk, ChunkInput } from "./chunk.js";
export type { ContextOptions, PromptOptions, SelectOptions, TemplateOptions } from "./options.js";
export type { Dropped } from "./select/fit.js";
export { type Selection, selectChunks } from "./select-chunks.js";

export { langfuseConfig } from "./config.js";
export type { LangfuseContext } from "./context.js";
export { createLangfuse, type Langfuse } from "./create-langfuse.js";
export type { LangfuseScore, LangfuseSpan } from "./types.js";

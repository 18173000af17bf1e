export { codeRunner, type LoadExport } from "./code/functions.js";
export type { PromptfooOptions } from "./context.js";
export { type Pairing, type Promptfoo, readPromptfoo } from "./read-promptfoo.js";

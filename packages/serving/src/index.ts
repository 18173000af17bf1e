export { servingSchema } from "./config.js";
export type { ServingContext, ServingSettings } from "./context.js";
export { createServing, type Serving, type ServingMembers } from "./create-serving.js";
export { executionIdOf } from "./draft.js";
export type { Health } from "./health.js";
export type { AnyPrompts, ArgumentsFor, PromptName, PromptRef } from "./prompt-types.js";
export type * from "./types.js";

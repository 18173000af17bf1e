export { runsConfig } from "./config.js";
export type { BareRequest, Performing, PinRequest, Records, RunsContext } from "./context.js";
export { createRuns, type RunKeeper, type Runs } from "./create-runs.js";
export type { Draft } from "./enqueue.js";
export type { Hooked, RunHooks } from "./hooks.js";
export type { Outcome } from "./outcome.js";
export { hasEnded } from "./record.js";
export { runRequestSchema } from "./request.js";

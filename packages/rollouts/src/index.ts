export { type RolloutConfig, rolloutConfig } from "./config.js";
export type { RolloutContext, RolloutUpdate } from "./context.js";
export { createRollouts, type Rollouts } from "./create-rollouts.js";
export { costObjection } from "./expectations.js";
export { gapKind } from "./gaps.js";
export { liveKind } from "./live.js";
export type { RolloutOptions } from "./options.js";

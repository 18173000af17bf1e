export { alphaForLook } from "./alpha-for-look.js";
export type { PairedUnit } from "./gaffke.js";
export { meanInterval, wilsonInterval } from "./intervals.js";
export { type PairedTest, pairedTest } from "./paired-test.js";
export { detectableLift, type PowerOptions, rowsNeeded } from "./power.js";
export type { Interval, Statistic } from "./result.js";

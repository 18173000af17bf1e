export { mean, sum } from "simple-statistics";
export { alphaForLook } from "./alpha-for-look.js";
export { cohensKappa } from "./cohens-kappa.js";
export type { PairedUnit } from "./gaffke.js";
export { holm } from "./holm.js";
export { meanInterval, wilsonInterval } from "./intervals.js";
export { type LiftSequence, liftSequence, observeScore } from "./lift-sequence.js";
export { mcnemar } from "./mcnemar.js";
export {
  type MeanSequence,
  meanSequence,
  observeValue,
  sequenceInterval,
  sequenceProgress,
  sequenceSide,
} from "./mean-sequence.js";
export { pairedBootstrap } from "./paired-bootstrap.js";
export { pairedTest } from "./paired-test.js";
export { detectableLift, rowsNeeded } from "./power.js";
export type { Interval } from "./result.js";
export { twoProportionTest } from "./two-proportion-test.js";
export { welchTest } from "./welch-test.js";

export { createCanary } from "./canary.js";
export {
  type Classifier,
  createDetector,
  type Detection,
  type Detector,
  type DetectorOptions,
  type Source,
} from "./detector.js";
export { fence } from "./fence.js";
export type { CustomPattern } from "./rules/custom.js";
export type { Match } from "./score.js";

export { type Canary, createCanary } from "./canary.js";
export {
  type Classifier,
  createDetector,
  type Detection,
  type Detector,
  type DetectorOptions,
  type ScanOptions,
  type Source,
} from "./detector.js";
export { type Fenced, fence } from "./fence.js";
export type { CustomPattern } from "./rules/custom.js";
export type { Match } from "./score.js";

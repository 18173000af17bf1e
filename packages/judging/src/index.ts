export { type Answerer, answererOf } from "./answer-pairs.js";
export { createJudging, type Judging, type Review } from "./create-judging.js";
export type { Lesson } from "./judgments.js";
export { modelReview } from "./model-review.js";
export type { Reviewer } from "./seats.js";
export { type Result, type Standing, standingOf } from "./standing.js";
export { type StartOptions, sourceOf } from "./start.js";
export type { Pair } from "./stored.js";

import { incompleteBeta } from "./beta.js";
import { findRoot } from "./find-root.js";

/** P(T > |t|) under Student's distribution. */
export function studentTail(t: number, degrees: number): number {
  return incompleteBeta(1 / (1 + (t * t) / degrees), 1 / (1 + degrees / (t * t)), degrees / 2, 0.5) / 2;
}

/** The t with P(T > t) = `tail`, for at least one degree of freedom. */
export function studentCritical(tail: number, degrees: number): number {
  // One degree gives the heaviest tail, and even that is below 1 / t.
  return findRoot((t) => Math.log(tail) - Math.log(studentTail(t, degrees)), 0, 1 / tail);
}

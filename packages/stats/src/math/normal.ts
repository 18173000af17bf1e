import { findRoot } from "./find-root.js";

/** P(Z > z). Its relative error stays small far into the tail, where a table gives 0. */
export function normalTail(z: number): number {
  if (z < 0) return 1 - normalTail(-z);
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  if (density === 0) return 0;
  if (z < 2) {
    let sum = 0;
    for (let term = z, odd = 3; sum + term > sum; term *= (z * z) / odd, odd += 2) sum += term;
    return 0.5 - density * sum;
  }
  // Laplace's continued fraction, which converges too slowly near 0.
  let fraction = z;
  for (let depth = 120; depth > 0; depth--) fraction = z + depth / fraction;
  return density / fraction;
}

/** The z with P(Z > z) = `tail`, for a tail of at most one half. */
export function normalCritical(tail: number): number {
  return findRoot((z) => Math.log(tail) - Math.log(normalTail(z)), 0, 40);
}

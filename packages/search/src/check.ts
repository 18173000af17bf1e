import { WhetstoneError } from "@x/core";

/** `Infinity` passes: a limit may be lifted on purpose. */
export function checkCounts(counts: Readonly<Record<string, number>>, least = 0): void {
  for (const [name, count] of Object.entries(counts)) {
    if ((Number.isInteger(count) || count === Infinity) && count >= least) continue;
    throw new WhetstoneError("INVALID_ARGUMENT", `${name} must be a whole number of ${least} or more, not ${count}.`);
  }
}

/** Confidences are kept as logarithms, since a product of a thousand of them would round to 0. */
export function logOf(share: number, what: string): number {
  if (typeof share === "number" && share >= 0 && share <= 1) return Math.log(share);
  throw new WhetstoneError("INVALID_ARGUMENT", `${what} must be a number from 0 to 1, not ${share}.`);
}

import { WhetstoneError } from "@x/core";

const least = { concurrency: 1, retries: 0, timeoutMs: 1, maxWaitMs: 0, batchSize: 1 };

/** Refuses a count that is not a whole number in its range. `Infinity` means no limit. */
export function checkCounts(options: Partial<Record<keyof typeof least, number>>): void {
  for (const name of Object.keys(least) as (keyof typeof least)[]) {
    const value = options[name];
    if (value === undefined || (value >= least[name] && Math.floor(value) === value)) continue;
    throw new WhetstoneError("INVALID_ARGUMENT", `"${name}" must be a whole number from ${least[name]}, not ${value}.`);
  }
}

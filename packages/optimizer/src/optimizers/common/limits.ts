import { WhetstoneError } from "@x/core";
import type { Search } from "../../search.js";

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, Math.floor(value)));
}

/** Refuses options that are given and are not whole numbers from 1. */
export function requireCounts(counts: Record<string, number | undefined>): void {
  for (const [field, count] of Object.entries(counts)) {
    if (count === undefined || (Number.isInteger(count) && count >= 1)) continue;
    throw new WhetstoneError("INVALID_ARGUMENT", `It must be a whole number from 1, not ${count}.`, {
      place: { field },
    });
  }
}

/** Refuses options that are given and are not scores. */
export function requireScoreRange(scores: Record<string, number | undefined>): void {
  for (const [field, score] of Object.entries(scores)) {
    if (score === undefined || (score >= 0 && score <= 1)) continue;
    throw new WhetstoneError("INVALID_ARGUMENT", `It must be a number from 0 to 1, not ${score}.`, {
      place: { field },
    });
  }
}

/** Whether `calls` are left; warns in the name of `method` if not. */
export function affords(search: Search, method: string, calls: number): boolean {
  if (search.callsLeft >= calls) return true;
  search.warn(`${method} did nothing: it needs ${calls} calls and had ${search.callsLeft}.`);
  return false;
}

/** What a race of one candidate against the best prompt needs to tell anything. */
export const smallestRace = 16;

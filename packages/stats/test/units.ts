import type { PairedUnit } from "../src/index.js";

export const repeat = <T>(value: T, times: number): T[] => Array<T>(times).fill(value);

/** Rows scored 0 or 1 by both prompts. */
export function rows(fixed: number, broken: number, tied = 0): PairedUnit[] {
  return [...repeat(1, fixed), ...repeat(-1, broken), ...repeat(0, tied)].map((difference) => ({
    difference,
    size: 1,
  }));
}

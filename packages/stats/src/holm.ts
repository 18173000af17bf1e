import { checkList, checkWithin } from "./check.js";

/** Holm's adjusted p-values, in the order given. Rejecting those of at most alpha risks any false claim at most alpha. */
export function holm(pValues: ArrayLike<number>): number[] {
  checkList("pValues", pValues);
  const entries = Array.from(pValues, (value, index) => {
    checkWithin(`pValues[${index}]`, value, 0, 1);
    return { value, index };
  });
  const adjusted = entries.map(() => 1);
  let highest = 0;
  for (const [rank, { value, index }] of entries.sort((a, b) => a.value - b.value).entries()) {
    highest = Math.max(highest, value * (entries.length - rank));
    adjusted[index] = Math.min(1, highest);
  }
  return adjusted;
}

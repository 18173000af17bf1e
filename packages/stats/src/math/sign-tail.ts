import { incompleteBeta } from "./beta.js";

/** The chance of at least `wins` heads in `wins + losses` tosses of a fair coin. */
export function signTail(wins: number, losses: number): number {
  if (wins === 0) return 1;
  const tosses = wins + losses;
  if (tosses > 50) return incompleteBeta(0.5, 0.5, wins, losses + 1);
  // Whole numbers are exact this far, so that a p-value of 1/32 is not rounded past an alpha of 1/32.
  let total = 0;
  for (let tails = 0, ways = 1; tails <= losses; ways = (ways * (tosses - tails)) / ++tails) total += ways;
  return total / 2 ** tosses;
}

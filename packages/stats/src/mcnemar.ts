import { checkCount } from "./check.js";
import { signTail } from "./math/sign-tail.js";
import type { Statistic } from "./result.js";

/** McNemar's exact test on the rows that a candidate fixed and broke. The p-value is two-sided. */
export function mcnemar({ fixed, broken }: { fixed: number; broken: number }): Statistic<{ readonly pValue: number }> {
  checkCount("fixed", fixed);
  checkCount("broken", broken);
  if (fixed + broken === 0) return { defined: false, reason: "Every row is a tie." };
  return { defined: true, pValue: Math.min(1, 2 * signTail(Math.max(fixed, broken), Math.min(fixed, broken))) };
}

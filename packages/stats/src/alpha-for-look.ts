import { checkCount } from "./check.js";

/** The one-sided alpha for the `look`-th use of the same rows, counted from 1. All looks together spend 0.05. */
export function alphaForLook(look: number): number {
  checkCount("look", look, 1);
  return 0.05 / (look * (look + 1));
}

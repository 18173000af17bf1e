import type { Random } from "@x/core";
import { quantileSorted } from "simple-statistics";
import { check, checkCount, checkUnits, tailOf } from "./check.js";
import { liftOf, type PairedUnit, tally } from "./gaffke.js";
import type { Interval, Statistic } from "./result.js";

/** Differences such as 0.3 - 0.2 and 0.2 - 0.1 are equal but for rounding, which is no spread. */
const rounding = 1e-12;

/** The percentile bootstrap of the lift, resampling whole units. Too narrow on few or skewed rows. */
export function pairedBootstrap(
  units: readonly PairedUnit[],
  { random, resamples = 10_000, confidence = 0.95 }: { random: Random; resamples?: number; confidence?: number },
): Statistic<{ readonly lift: number; readonly interval: Interval }> {
  checkUnits(units);
  check(typeof random === "function", "random", random, "a function such as seededRandom(1)");
  const tail = tailOf(confidence);
  // With fewer, no resample lies beyond an end of the interval.
  checkCount("resamples", resamples, Math.round(1 / tail));
  if (units.length === 1) return { defined: false, reason: "One unit has no spread." };

  const resample = () => {
    let [difference, rows] = [0, 0];
    for (let drawn = 0; drawn < units.length; drawn++) {
      const draw = random();
      const unit = units[Math.floor(draw * units.length)];
      check(unit !== undefined, "random()", draw, "a function that returns numbers from 0 to below 1");
      difference += unit.difference;
      rows += unit.size;
    }
    return difference / rows;
  };
  const lifts = Array.from({ length: resamples }, resample).sort((a, b) => a - b);
  const interval: Interval = [quantileSorted(lifts, tail), quantileSorted(lifts, 1 - tail)];
  if (interval[1] - interval[0] < rounding) return { defined: false, reason: "The resamples have no spread." };
  return { defined: true, lift: liftOf(tally(units)), interval };
}

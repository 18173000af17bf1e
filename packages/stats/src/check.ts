import { WhetstoneError } from "@x/core";
import type { PairedUnit } from "./gaffke.js";

/** Throws `INVALID_ARGUMENT` for the argument `field` unless `holds`. */
export function check(holds: boolean, field: string, value: unknown, wanted: string): asserts holds {
  if (holds) return;
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  throw new WhetstoneError("INVALID_ARGUMENT", `Got ${shown}.`, { place: { field }, hint: `Pass ${wanted}.` });
}

export function checkCount(field: string, value: number, least = 0): void {
  check(Number.isSafeInteger(value) && value >= least, field, value, `a whole number of at least ${least}`);
}

/** The ends are allowed. */
export function checkWithin(field: string, value: number, low: number, high: number): void {
  check(Number.isFinite(value) && value >= low && value <= high, field, value, `a number from ${low} to ${high}`);
}

/** The ends are not allowed. */
export function checkBetween(field: string, value: number, low: number, high: number): void {
  const holds = Number.isFinite(value) && value > low && value < high;
  check(holds, field, value, `a number above ${low} and below ${high}`);
}

export function checkProportion(successes: number, trials: number, prefix = ""): void {
  checkCount(`${prefix}trials`, trials, 1);
  checkCount(`${prefix}successes`, successes);
  checkWithin(`${prefix}successes`, successes, 0, trials);
}

export function checkList(field: string, list: ArrayLike<unknown>, least = 0): void {
  check(typeof list === "object" && Number.isInteger(list?.length), field, list, "an array");
  checkCount(`${field}.length`, list.length, least);
}

export function checkUnits(units: readonly PairedUnit[]): void {
  checkList("units", units, 1);
  for (const [index, unit] of units.entries()) {
    checkCount(`units[${index}].size`, unit?.size, 1);
    checkWithin(`units[${index}].difference`, unit.difference, -unit.size, unit.size);
  }
}

/** A plain copy of `values`, each of which must be finite. */
export function finiteNumbers(field: string, values: ArrayLike<number>): number[] {
  checkList(field, values);
  return Array.from(values, (value, index) => {
    check(Number.isFinite(value), `${field}[${index}]`, value, "a finite number");
    return value;
  });
}

/** The probability that a two-sided interval leaves on each side. */
export function tailOf(confidence: number): number {
  checkBetween("confidence", confidence, 0, 1);
  return (1 - confidence) / 2;
}

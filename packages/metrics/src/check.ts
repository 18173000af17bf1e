import { WhetstoneError } from "@x/core";

/** One NaN in a counter would stay there for good, so every number is checked before any is added. */
export function checkAmounts(amounts: Record<string, number | undefined>, least = 0, most = Number.MAX_VALUE): void {
  for (const [field, value] of Object.entries(amounts)) {
    if (value === undefined || (typeof value === "number" && value >= least && value <= most)) continue;
    const range = most === Number.MAX_VALUE ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new WhetstoneError("INVALID_ARGUMENT", `Expected a number ${range}, not ${String(value)}.`, {
      place: { field },
    });
  }
}

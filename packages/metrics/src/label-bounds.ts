import { limits } from "@x/core";

export const overflow = "__overflow__";

/** For labels such as `type` and `outcome`, whose few values only untyped callers can add to. */
const mostFixedValues = 32;

export interface LabelBounds {
  /** The value to file an event under: its own while there is room, else `overflow`. */
  admit(label: string, value: string): string;
}

export function labelBounds(mostNames: number): LabelBounds {
  const seen = new Map<string, Set<string>>();
  return {
    admit(label, given) {
      // Two different lone surrogates would be sent as the same bytes, and Prometheus refuses a repeated series.
      const value = String(given).replace(/\p{Surrogate}/gu, "\ufffd");
      const values = seen.get(label) ?? new Set();
      seen.set(label, values);
      if (values.has(value) || value === overflow) return value;
      const most = ["prompt", "model", "version"].includes(label) ? mostNames : mostFixedValues;
      // A character is at most two code units.
      if (values.size >= most || value.length > 2 * limits.nameLength) return overflow;
      values.add(value);
      return value;
    },
  };
}

import { WhetstoneError } from "./error.js";

/** Model calls, tokens (input and output together) and US dollars. */
export interface Spend {
  readonly calls: number;
  readonly tokens: number;
  readonly cost: number;
}

/** An absent limit is no limit. */
export type BudgetLimits = Partial<Spend>;

export interface Budget {
  /** What is neither spent nor reserved; `Infinity` where there is no limit. */
  readonly remaining: Spend;
  readonly spent: Spend;
  /** The budget that this one draws on too. */
  readonly parent?: Budget;
  /**
   * Sets `estimate` aside, or throws `BUDGET_EXHAUSTED`. Call the result once, with what was really spent.
   * Reserving before a call is what keeps concurrent calls from overspending.
   */
  reserve(estimate: Partial<Spend>): (actual: Partial<Spend>) => void;
}

const measures = ["calls", "tokens", "cost"] as const;
const unit = { calls: "calls", tokens: "tokens", cost: "dollars" };

/** A budget with a `parent` draws on that one too, and either can refuse. */
export function createBudget(limits: BudgetLimits, parent?: Budget): Budget {
  for (const measure of measures) {
    const limit = limits[measure];
    if (limit !== undefined && !(limit >= 0)) {
      throw new WhetstoneError("INVALID_ARGUMENT", `A budget of ${unit[measure]} must be 0 or more, not ${limit}.`);
    }
  }
  const spent = { calls: 0, tokens: 0, cost: 0 };
  const reserved = { calls: 0, tokens: 0, cost: 0 };
  const left = (measure: keyof Spend) =>
    Math.max(0, (limits[measure] ?? Infinity) - spent[measure] - reserved[measure]);

  return {
    parent,
    get spent() {
      return { ...spent };
    },
    get remaining() {
      const above = parent?.remaining;
      const least = (measure: keyof Spend) => Math.min(left(measure), above?.[measure] ?? Infinity);
      return { calls: least("calls"), tokens: least("tokens"), cost: least("cost") };
    },
    reserve(estimate) {
      for (const measure of measures) {
        if ((estimate[measure] ?? 0) > left(measure)) {
          throw new WhetstoneError("BUDGET_EXHAUSTED", `The budget of ${limits[measure]} ${unit[measure]} is used up.`);
        }
      }
      const settleParent = parent?.reserve(estimate);
      for (const measure of measures) reserved[measure] += estimate[measure] ?? 0;
      let settled = false;
      return (actual) => {
        if (settled) return;
        settled = true;
        settleParent?.(actual);
        for (const measure of measures) {
          reserved[measure] -= estimate[measure] ?? 0;
          spent[measure] += actual[measure] ?? 0;
        }
      };
    },
  };
}

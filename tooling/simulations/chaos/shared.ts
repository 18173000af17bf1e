import { labelOf } from "../../testing/simulated.js";

/** A write that an application was told had succeeded. */
export interface Write {
  readonly kind: "execution" | "feedback" | "commit" | "run";
  readonly mark: string;
  readonly id?: string;
}

export const budget = { calls: 400 };

/** Rows that name their prompt and their run, so that the model's server can tell whose request it has. */
export function rowsFor(prompt: string, run: string, count: number, from = 0) {
  return Array.from({ length: count }, (_, at) => ({
    text: `${prompt}/${run}/${from + at}`,
    expected: labelOf(from + at),
  }));
}

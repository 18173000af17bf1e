import type { Place } from "@x/core";

export interface Finding {
  readonly problem: string;
  /** The field, as in `sections.0.content`, and for a template the line within it. */
  readonly place: Place;
}

export const finding = (field: string, problem: string, line?: number): Finding => ({
  problem,
  place: { field, line },
});

import { WhetstoneError } from "@x/core";
import { exactMatch } from "./exact.js";
import { numberMatch } from "./number.js";
import type { Scorer } from "./scorer.js";

const scorers = new Map([
  ["exact", exactMatch],
  ["number", numberMatch],
]);

/** The scorer that `--scorer NAME` means. */
export function scorerNamed(name: string): Scorer {
  const make = scorers.get(name);
  if (make) return make();
  throw new WhetstoneError("INVALID_ARGUMENT", `There is no scorer "${name}".`, {
    hint: `Choose one of: ${[...scorers.keys()].join(", ")}.`,
  });
}

import { setFlagsFromString } from "node:v8";
import { counted } from "@x/core";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { type FilterFlags, filterOf, typeOf } from "./filter.js";

export async function run(
  prompt: string | undefined,
  flags: FilterFlags & { minCount?: number; limit?: number },
): Promise<Outcome> {
  const { minCount, limit } = flags;
  // Nearly all that this reads is garbage a page later, yet V8 would grow its young generation by some 50 MB for it.
  setFlagsFromString("--semi-space-growth-factor=1");
  const found = await withWhetstone(flags, async (whetstone) =>
    whetstone.records.patterns({ ...(await filterOf(whetstone, prompt, flags)), type: typeOf(flags), minCount, limit }),
  );
  const { failures, patterns, completeAbove } = found;
  const lines = [
    `${counted(patterns.length, "pattern")} in ${counted(failures, "failure")}`,
    ...patterns.map(
      ({ count, type, pattern, meanSeverity }) =>
        `${count.toLocaleString("en").padStart(9)}  ${type} ${meanSeverity.toFixed(2)}  ${pattern || "(no reason given)"}`,
    ),
  ];
  if (completeAbove > 0) lines.push(`A pattern with ${counted(completeAbove, "occurrence")} or fewer may be missing.`);
  return { json: found, text: lines.join("\n") };
}

import { counted } from "@x/core";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { type FilterFlags, rangeOf } from "./filter.js";

export async function run(prompt: string, flags: FilterFlags & { out: string; expected?: string }): Promise<Outcome> {
  const { out, expected } = flags;
  return withWhetstone(flags, async (whetstone, status) => {
    const { rows, incomplete } = await whetstone.exportFeedback(prompt, { ...rangeOf(flags), out, expected });
    if (incomplete > 0) status.warn(`Left out ${counted(incomplete, "record")} with no answer or a missing variable.`);
    return {
      json: { file: out, rows: rows.length, incomplete },
      text: `Wrote ${counted(rows.length, "row")} to ${out}.`,
    };
  });
}

import { counted } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { describeRows } from "./shared.js";

export async function run(file: string, flags: StoreFlags): Promise<Outcome> {
  const result = await withWhetstone(flags, (whetstone) => whetstone.importFrom(file));
  const { added, unchanged, keptAnswers, raisedLooks } = result;
  const lines = [
    `Added ${describeRows(added)}.`,
    unchanged > 0 && `The store already had ${counted(unchanged, "row")}.`,
    keptAnswers > 0 && `Kept ${counted(keptAnswers, "cached answer")} of the store's over the export's.`,
    raisedLooks > 0 && `Raised ${counted(raisedLooks, "count")} of looks at holdout rows to the export's.`,
  ];
  return { json: { file, ...result }, text: lines.filter(Boolean).join("\n") };
}

import type { DataFlags } from "../flags.js";
import { dataOptions, withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { changedRows, comparisonJson, scoreLines, usageLine, verdictLine } from "../print/comparison.js";
import { counted } from "../print/text.js";
import { promptSource } from "../prompt-source.js";

export async function run(baseline: string, candidate: string, flags: DataFlags): Promise<Outcome> {
  const result = await withWhetstone(flags, (whetstone, status) =>
    whetstone.compare(promptSource(baseline), promptSource(candidate), dataOptions(flags, status)),
  );
  const lines = [
    ...changedRows("Fixed", result.fixed),
    ...changedRows("Broke", result.broken),
    "",
    `On ${counted(result.rows, "row")}:`,
    ...scoreLines(result),
    "",
    verdictLine(result),
    usageLine(result),
  ];
  return { json: comparisonJson(result), text: lines.join("\n"), failure: result.withheld };
}

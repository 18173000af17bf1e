import { counted } from "@x/core";
import type { DataFlags } from "../flags.js";
import { dataOptions } from "../open.js";
import type { Outcome } from "../outcome.js";
import { changedRows, comparisonJson, failureOf, scoreLines, usageLine, verdictLine } from "../print/comparison.js";
import { promptSource } from "../prompt-source.js";
import { prepareReport } from "../report.js";

interface Flags extends DataFlags {
  readonly by?: string[];
  readonly margin?: number;
  readonly candidateModel?: string;
  readonly candidateBaseUrl?: string;
}

export async function run(baseline: string, candidate: string, flags: Flags): Promise<Outcome> {
  const { by, margin, candidateModel, candidateBaseUrl } = flags;
  const options = { by, margin, candidateModel, candidateBaseUrl };
  const report = await prepareReport(flags, { comparing: true, margin, inputs: [baseline, candidate] });
  const result = await report.perform((whetstone, status) =>
    whetstone.compare(promptSource(baseline), promptSource(candidate), { ...dataOptions(flags, status), ...options }),
  );
  const model = result.candidateModel === result.model ? result.model : `${result.model} -> ${result.candidateModel}`;
  const lines = [
    ...changedRows("Fixed", result.fixed),
    ...changedRows("Broke", result.broken),
    "",
    `On ${counted(result.rows, "row")}:`,
    ...scoreLines(result),
    "",
    verdictLine(result),
    usageLine({ ...result, model }),
  ];
  return report.finish(result, { json: comparisonJson(result), text: lines.join("\n"), failure: failureOf(result) });
}

import { counted, percent } from "@x/core";
import { summaryTables } from "@x/evaluator";
import type { DataFlags } from "../flags.js";
import { dataOptions } from "../open.js";
import type { Outcome } from "../outcome.js";
import { usageLine } from "../print/comparison.js";
import { failingRows, failureLines } from "../print/failures.js";
import { tableLines } from "../print/table.js";
import { paint } from "../print/text.js";
import { promptSource } from "../prompt-source.js";
import { prepareReport } from "../report.js";

export async function run(prompt: string, flags: DataFlags & { readonly by?: string }): Promise<Outcome> {
  const report = await prepareReport(flags, { comparing: false, inputs: [prompt] });
  const result = await report.perform((whetstone, status) =>
    whetstone.evaluate(promptSource(prompt), { ...dataOptions(flags, status), by: flags.by }),
  );
  const { results, ...summary } = result;
  const { score, interval, rows, errors, outcomes, doubt } = summary;
  const [scores, ...details] = summaryTables(result);
  const lines = [
    ...failingRows(results),
    ...[...details, scores].flatMap((table) => [...tableLines(table), ""]),
    `Score ${percent(score)} (95% interval ${percent(interval[0])} to ${percent(interval[1])}) on ${counted(rows - errors, "row")}`,
    ...failureLines(result),
    ...(doubt ? [paint("yellow", doubt)] : []),
    usageLine(summary),
  ];
  const failure = outcomes.answered === 0 ? doubt : undefined;
  return report.finish(result, { json: summary, text: lines.join("\n"), failure });
}

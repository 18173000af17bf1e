import { describePlace } from "@x/core";
import { summaryTables } from "@x/evaluator";
import type { DataFlags } from "../flags.js";
import { dataOptions } from "../open.js";
import type { Outcome } from "../outcome.js";
import { usageLine } from "../print/comparison.js";
import { tableLines } from "../print/table.js";
import { counted, percent } from "../print/text.js";
import { promptSource } from "../prompt-source.js";
import { prepareReport } from "../report.js";

export async function run(prompt: string, flags: DataFlags & { readonly by?: string }): Promise<Outcome> {
  const report = await prepareReport(flags, { comparing: false, inputs: [prompt] });
  const result = await report.perform((whetstone, status) =>
    whetstone.evaluate(promptSource(prompt), { ...dataOptions(flags, status), by: flags.by }),
  );
  const { results, ...summary } = result;
  const { score, interval, rows, errors } = summary;
  const failed = results.find((each) => each.error);
  const [scores, ...details] = summaryTables(result);
  const lines = [
    ...[...details, scores].flatMap((table) => [...tableLines(table), ""]),
    `Score ${percent(score)} (95% interval ${percent(interval[0])} to ${percent(interval[1])}) on ${counted(rows - errors, "row")}`,
    ...(failed
      ? [
          `${counted(errors, "more row")} failed, the first at ${describePlace(failed.row.place)}: ${failed.error?.message}`,
        ]
      : []),
    usageLine(summary),
  ];
  return report.finish(result, { json: summary, text: lines.join("\n") });
}

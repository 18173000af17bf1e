import { describePlace } from "@x/core";
import type { DataFlags } from "../flags.js";
import { dataOptions, withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { usageLine } from "../print/comparison.js";
import { counted, percent } from "../print/text.js";
import { promptSource } from "../prompt-source.js";

export async function run(prompt: string, flags: DataFlags): Promise<Outcome> {
  const { results, ...summary } = await withWhetstone(flags, (whetstone, status) =>
    whetstone.evaluate(promptSource(prompt), dataOptions(flags, status)),
  );
  const { score, interval, rows, errors } = summary;
  const failed = results.find((result) => result.error);
  const lines = [
    `Score ${percent(score)} (95% interval ${percent(interval[0])} to ${percent(interval[1])}) on ${counted(rows - errors, "row")}`,
    ...(failed
      ? [
          `${counted(errors, "more row")} failed, the first at ${describePlace(failed.row.place)}: ${failed.error?.message}`,
        ]
      : []),
    usageLine(summary),
  ];
  return { json: summary, text: lines.join("\n") };
}

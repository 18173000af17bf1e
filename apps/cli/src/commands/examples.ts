import { counted } from "@x/core";
import type { ModelFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { usageLine } from "../print/comparison.js";
import { promptSource } from "../prompt-source.js";

interface Flags extends ModelFlags {
  readonly count: number;
  readonly out: string;
  readonly labels?: string;
  readonly budget?: number;
  readonly maxCost?: number;
  readonly seed?: number;
}

export async function run(prompt: string, flags: Flags): Promise<Outcome> {
  const { count, out, budget, seed } = flags;
  const labels = flags.labels?.split(",").map((label) => label.trim());
  const { records, ...report } = await withWhetstone(flags, (whetstone, status) =>
    whetstone.draftExamples(promptSource(prompt), {
      count,
      labels,
      out,
      seed,
      budget: { calls: budget, cost: flags.maxCost },
      onProgress: status.progress,
      onWarning: status.warn,
    }),
  );
  const lines = [
    `Wrote ${counted(records.length, "model-labelled row")}${records.length < count ? ` of the ${count} asked for` : ""} to ${out}.`,
    'Check each row, correct it, and clear its "label_source".',
    usageLine(report),
  ];
  return { json: { file: out, rows: records.length, asked: count, ...report }, text: lines.join("\n") };
}

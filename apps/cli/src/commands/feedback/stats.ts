import { counted, percent } from "@x/core";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { type FilterFlags, filterOf, typeOf } from "./filter.js";
import { entryLine } from "./print.js";

export async function run(
  prompt: string | undefined,
  flags: FilterFlags & { outliers?: boolean; z?: string },
): Promise<Outcome> {
  const { stats, outliers } = await withWhetstone(flags, async (whetstone) => {
    const filter = { ...(await filterOf(whetstone, prompt, flags)), type: typeOf(flags) };
    const z = flags.z === undefined ? undefined : Number(flags.z);
    return {
      stats: await whetstone.records.stats(filter),
      outliers: flags.outliers || z !== undefined ? await whetstone.records.outliers({ ...filter, z }) : undefined,
    };
  });
  const json = { ...stats, outliers: outliers?.outliers, outlierCount: outliers?.total };
  const { total, positiveRatio, meanSeverity, byType } = stats;
  if (positiveRatio === null) return { json, text: "There is no such feedback." };
  const lines = [
    `${counted(total, "record")}: ${percent(positiveRatio)} positive, mean severity ${meanSeverity?.toFixed(2)}`,
    ...Object.entries(byType)
      .filter(([, count]) => count > 0)
      .map(([type, count]) => `  ${type.padEnd(23)}${count.toLocaleString("en").padStart(10)}`),
    ...(outliers ? ["", counted(outliers.total, "outlier")] : []),
    ...(outliers?.outliers.map((entry) => `  z ${entry.z.toFixed(1)}  ${entryLine(entry)}`) ?? []),
  ];
  return { json, text: lines.join("\n") };
}

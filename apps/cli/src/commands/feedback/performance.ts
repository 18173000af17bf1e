import { counted, percent } from "@x/core";
import type { UnderperformerOptions, VersionPerformance } from "@x/feedback";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { paint, shortId } from "../../print/text.js";
import { type FilterFlags, filterOf } from "./filter.js";

type Flags = FilterFlags & Omit<UnderperformerOptions, "since" | "until">;

export async function run(prompt: string | undefined, flags: Flags): Promise<Outcome> {
  const { window, minSuccess, minSatisfaction, minExecutions } = flags;
  const versions = await withWhetstone(flags, async (whetstone) => {
    const options = { ...(await filterOf(whetstone, prompt, flags)), window };
    const poor = await whetstone.records.underperformers({ ...options, minSuccess, minSatisfaction, minExecutions });
    return (await whetstone.records.performance(options)).map((each) => ({
      ...each,
      underperforming: poor.some(({ name, version }) => name === each.name && version === each.version),
    }));
  });
  return { json: { versions }, text: versions.map(describe).join("\n\n") || "There are no such executions." };
}

function describe(performance: VersionPerformance & { underperforming: boolean }): string {
  const { name, version, executions, stopped, success, satisfaction, cost, latencyMs, underperforming } = performance;
  const range = (interval: readonly number[]) => `(95% interval ${interval.map(percent).join(" to ")})`;
  const mark = underperforming ? `  ${paint("red", "underperforming")}` : "";
  const lines = [
    `${name}@${paint("yellow", shortId(version))}  ${counted(executions, "execution")}${mark}`,
    `  success       ${percent(success.rate)} ${range(success.interval)}`,
    stopped > 0 && `  stopped       ${counted(stopped, "call")}, by the caller`,
    satisfaction &&
      `  satisfaction  ${percent(satisfaction.mean)} ${range(satisfaction.interval)}, ${satisfaction.rated} rated`,
    latencyMs &&
      `  latency       ${(["p50", "p95", "p99"] as const).map((p) => `${p} ${Math.round(latencyMs[p])} ms`).join(", ")}`,
    `  cost          ${cost ? `$${cost.total.toFixed(4)} for ${counted(cost.priced, "execution")}` : "unknown"}`,
  ];
  return lines.filter(Boolean).join("\n");
}

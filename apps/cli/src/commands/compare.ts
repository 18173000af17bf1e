import { WhetstoneError } from "@x/core";
import { dataOptions } from "../open.js";
import type { Outcome } from "../outcome.js";
import { judgingOffer } from "../print/blind-test.js";
import { comparisonOutcome } from "../print/comparison.js";
import { gridOutcome } from "../print/grid.js";
import type { Suite } from "../project/read.js";
import { type Given, withSuite } from "../project/with-suite.js";
import { promptSource } from "../prompt-source.js";
import { prepareReport } from "../report.js";
import { runGrid } from "../run-grid.js";

export async function run(named: string[], given: Given<Suite>): Promise<Outcome> {
  const { prompts, flags: all } = await withSuite<Suite>(named, given);
  const models = all.model?.length ?? 1;
  if (prompts.length * models < 2)
    throw new WhetstoneError("INVALID_ARGUMENT", "Give at least two prompts, or two models.");
  if (prompts.length > 2 || models > 1) {
    const { grid, report } = await runGrid({ ...all, prompts });
    return report.finish([grid], gridOutcome(grid));
  }

  const flags = { ...all, model: all.model?.[0] };
  const { by, keep, margin, candidateModel, candidateBaseUrl } = flags;
  const [baseline = "", candidate = ""] = prompts;
  const report = await prepareReport(flags, prompts);
  const result = await report.perform((whetstone, status) =>
    whetstone.compare(promptSource(baseline), promptSource(candidate), {
      ...dataOptions(flags, status),
      by,
      keep,
      margin,
      candidateModel,
      candidateBaseUrl,
    }),
  );
  return report.finish(result, comparisonOutcome(result, judgingOffer(result, prompts, flags)));
}

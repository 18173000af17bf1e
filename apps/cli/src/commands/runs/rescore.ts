import type { DataFlags } from "../../flags.js";
import { runOptions } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { comparisonOutcome, usageLine } from "../../print/comparison.js";
import { evaluationJson, evaluationLines } from "../../print/evaluation.js";
import { prepareReport } from "../../report.js";

export async function run(
  id: string,
  flags: Partial<DataFlags> & { readonly by?: string; readonly margin?: number },
): Promise<Outcome> {
  const { data, by, margin } = flags;
  const report = await prepareReport(flags, []);
  const result = await report.perform(({ runs }, status) =>
    runs.rescore(id, { ...runOptions(flags, status), data, by, margin }),
  );
  const outcome =
    "verdict" in result
      ? comparisonOutcome(result)
      : { json: evaluationJson(result), text: [...evaluationLines(result), usageLine(result)].join("\n") };
  return report.finish(result, { ...outcome, text: `${outcome.text}\nStored as run ${result.run}.` });
}

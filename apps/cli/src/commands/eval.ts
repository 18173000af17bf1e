import type { DataFlags } from "../flags.js";
import { dataOptions } from "../open.js";
import type { Outcome } from "../outcome.js";
import { usageLine } from "../print/comparison.js";
import { evaluationJson, evaluationLines, unanswered } from "../print/evaluation.js";
import { type Given, oneOfSuite } from "../project/with-suite.js";
import { promptSource } from "../prompt-source.js";
import { prepareReport } from "../report.js";

type Flags = DataFlags & { readonly by?: string | readonly string[] };

export async function run(named: string | undefined, given: Given<Flags>): Promise<Outcome> {
  const { prompt, flags } = await oneOfSuite<Flags>(named === undefined ? [] : [named], given);
  const report = await prepareReport(flags, [prompt]);
  const result = await report.perform((whetstone, status) =>
    whetstone.evaluate(promptSource(prompt), { ...dataOptions(flags, status), by: [flags.by].flat()[0] }),
  );
  const text = [...evaluationLines(result), usageLine(result)].join("\n");
  return report.finish(result, { json: evaluationJson(result), text, failure: unanswered(result) });
}

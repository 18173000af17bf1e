import { messageOf } from "@x/core";
import { type Comparison, checkReportPath, createGates, type Evaluation, writeReport } from "@x/evaluator";
import type { DataFlags } from "./flags.js";
import type { Outcome } from "./outcome.js";

interface Run {
  readonly comparing: boolean;
  readonly margin?: number;
  /** What the command reads besides the files of its common flags. No report may overwrite one. */
  readonly inputs: readonly (string | undefined)[];
}

/** Checks `--out` and `--fail-on` before anything is spent. The function that it returns carries them out. */
export async function prepareReport(flags: DataFlags, { inputs, ...run }: Run) {
  const { out = [], failOn = [], data, task, scorer, prices, db } = flags;
  const conditions = failOn.flatMap((list) => list.split(",")).map((condition) => condition.trim());
  const test = createGates(conditions, run);
  const keep = [...inputs, data, task, scorer, prices, db].flatMap((path) => path ?? []);
  for (const path of out) await checkReportPath(path, { keep });

  return async (result: Evaluation | Comparison, outcome: Outcome): Promise<Outcome> => {
    const gates = test(result);
    const failures = gates.flatMap(({ condition, failure }) => (failure ? `--fail-on ${condition}: ${failure}` : []));
    // A file that cannot be written after all must cost neither the others nor the printed result.
    for (const path of out)
      await writeReport(path, result, { gates }).catch((error) => failures.push(messageOf(error)));
    return {
      ...outcome,
      json: gates.length > 0 ? { ...outcome.json, gates } : outcome.json,
      failure: [outcome.failure, ...failures].filter(Boolean).join("\n") || undefined,
    };
  };
}

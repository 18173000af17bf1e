import { counted, percent } from "@x/core";
import { type Evaluation, summaryTables } from "@x/evaluator";
import { failingRows, failureLines } from "./failures.js";
import { tableLines } from "./table.js";
import { paint } from "./text.js";

export function evaluationLines(result: Evaluation): string[] {
  const { score, interval, rows, errors, doubt, primary, scores: named } = result;
  const [scores, ...details] = summaryTables(result);
  const decider = Object.keys(named).length > 1 ? `, by ${primary}` : "";
  return [
    ...failingRows(result.results),
    ...[...details, scores].flatMap((table) => [...tableLines(table), ""]),
    `Score ${percent(score)} (95% interval ${percent(interval[0])} to ${percent(interval[1])}) on ${counted(rows - errors, "row")}${decider}`,
    ...failureLines(result),
    ...(doubt ? [paint("yellow", doubt)] : []),
  ];
}

/** An evaluation for `--json`. Its rows are in a report, except for the pass rates of repeated ones. */
export function evaluationJson<T extends Evaluation>({ results, ...summary }: T): object {
  return summary.repeats
    ? { ...summary, passRates: results.map(({ row, passRate }) => ({ place: row.place, passRate })) }
    : summary;
}

/** Why an evaluation ends the command with exit code 1 even without a gate. */
export const unanswered = ({ outcomes, doubt }: Evaluation) => (outcomes.answered === 0 ? doubt : undefined);

import { describePlace } from "@x/core";
import type { RowResult } from "../row-result.js";
import { shown } from "../scorers/scorer.js";

/**
 * Why the scores of a run may say nothing about its prompts, as a message. `sides` holds each prompt's results.
 * Two prompts that a wrong scorer gives 0 are level, so without this check they would pass a gate as "no worse".
 */
export function doubtAbout(...sides: (readonly RowResult[])[]): string | undefined {
  const all = sides.flat();
  if (all.every(({ failure, error }) => failure || error)) return "No row was answered.";

  const rows = sides[0] ?? [];
  const failed = rows.filter((_, at) => sides.every((side) => side[at]?.failure)).length;
  if (sides.length > 1 && failed > rows.length / 2)
    return `${failed} of the ${rows.length} rows failed for both prompts.`;
  const unwinnable = rows.filter((_, at) => sides.some((side) => side[at]?.unwinnable));
  const [first] = unwinnable;
  // A few such rows are slips in the data, and cost every prompt the same.
  if (first && unwinnable.length > 0.1 * rows.length) {
    const example = `${shown(first.row.expected ?? "")} at ${describePlace(first.row.place)}`;
    return `The scorer would not accept the expected answer of ${unwinnable.length} of the ${rows.length} rows, such as ${example}. Check the scorer and the answer column.`;
  }
  if (all.some(({ score }) => score)) return undefined;
  if (all.every(({ output, trace }) => !output && trace?.length))
    return 'Every answer scored 0, and the model only called tools. To let it answer, add a column "tool_results". To score the calls, use the scorer tool-calls.';
  return "Every answer scored 0. Check that the scorer and the answer column fit the answers. The default scorer, exact, needs the whole answer to match; contains and f1 do not.";
}

import { type Prompt, variablesOf, WhetstoneError } from "@x/core";
import { hasAssertions, readTable, rowsOf, rubricJudge, tableOf } from "@x/evaluator";
import type { ImproveOptions } from "./options.js";

/** Rows with no answers can be scored only by a judge, so the criteria become its rubric unless a scorer is named. */
export async function withCriteriaScorer(prompt: Prompt, options: ImproveOptions): Promise<ImproveOptions> {
  const { criteria, scorer, data, expected } = options;
  if (criteria?.trim() === "") {
    throw new WhetstoneError("INVALID_ARGUMENT", "The criteria are blank.", {
      hint: "Say what a good answer is like.",
    });
  }
  if (criteria === undefined || scorer !== undefined) return options;
  const variables = variablesOf(prompt);
  const columns = [...variables, expected ?? "expected"];
  const table = typeof data === "string" ? await readTable(data, { columns }) : tableOf(data);
  if (hasAssertions(table)) return options;
  const answered = rowsOf(table, { variables, expected, answersOptional: true }).some(
    (row) => row.expected !== undefined,
  );
  return answered ? options : { ...options, scorer: rubricJudge(criteria) };
}

import { WhetstoneError } from "@x/core";
import { callsPerRow, checkNames, type Row, splitRows } from "@x/evaluator";
import { type Optimized, smallestBudget } from "@x/optimizer";
import { callsWithoutProof } from "./divide-budget.js";
import { measureCalls } from "./measure-calls.js";
import { chooseMethod } from "./method.js";
import type { Candidate, ImproveSetup } from "./options.js";
import type { Run } from "./run.js";
import { search } from "./search.js";
import { baselineOf } from "./side.js";

/** Searches on all of the rows. What it finds is not proven: that is left to rows of another kind. */
export async function searchRows(
  run: Run,
  prompts: Candidate["prompts"],
  setup: ImproveSetup,
): Promise<{ found: Optimized; train: readonly Row[]; validation: readonly Row[] }> {
  const { prompt } = baselineOf(run, prompts);
  const { rows, file, keep, retrieverIds = ["lexical"] } = setup;
  checkNames(run.scorer, rows, { scores: keep });
  const { train, validation } = splitRows(rows, { holdout: [] });
  if (train.length < 2 || validation.length < 2) {
    const problem = `Too few rows to search: ${train.length} to learn from and ${validation.length} to choose on.`;
    throw new WhetstoneError("TOO_FEW_ROWS", problem, { place: { file }, hint: "Give 20 rows with answers, or more." });
  }
  let method = await chooseMethod(run, prompt, setup, validation);
  const measured = await measureCalls(run, prompt, train);
  if (measured > 0) method = { ...method, perRow: { baseline: callsPerRow(run), candidate: callsPerRow(run) } };
  const calls = callsWithoutProof(setup.budget?.calls, method.perRow.candidate, measured);
  if (calls.search < method.perRow.candidate * smallestBudget) {
    throw new WhetstoneError("BUDGET_TOO_SMALL", `A budget of ${calls.total} calls cannot pay for a search.`, {
      hint: `${100 * method.perRow.candidate} would do.`,
    });
  }
  await setup.onPlan?.(train);
  const plan = { ...method, train, validation, calls };
  const found = await search(run, { prompt, plan, retrieverIds: setup.fixedExamples ? [] : retrieverIds }, setup);
  await setup.onCandidate?.(found, [...train, ...validation]);
  return { found, train, validation };
}

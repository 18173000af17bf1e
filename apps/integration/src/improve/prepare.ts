import { hashOf } from "@x/core";
import { type Row, splitRows } from "@x/evaluator";
import { alphaForLook, detectableLift } from "@x/stats";
import type { Context } from "../context.js";
import { isExampleOf, loadRows } from "../load-rows.js";
import type { Run } from "../run.js";
import type { LoadedPrompt } from "../sources.js";
import { requireErasable } from "./keep-variants.js";
import { chooseMethod, type Method } from "./method.js";
import type { ImproveOptions } from "./options.js";
import { countUnits, type Plan, planImprovement } from "./plan.js";

/** The share of rows on which two prompts typically differ; only the advance warning rests on it. */
const usualDisagreement = 0.25;

/** Reads and splits the rows, and says what they can prove, before any call is spent. */
export async function prepare(
  context: Context,
  run: Run,
  { prompt, stored }: LoadedPrompt,
  options: ImproveOptions,
): Promise<Plan & Method> {
  const binding = { ...options, prompts: [prompt], storing: true };
  const rows = await loadRows(run, options.data, binding);
  const given = options.holdout === undefined ? undefined : await loadRows(run, options.holdout, binding);
  requireErasable(stored, run, rows);
  const split = splitRows(rows, { holdout: given });
  const method = await chooseMethod(context, run, prompt, options, [...split.validation, ...split.holdout]);
  if (split.leftOut.length > 0) {
    run.warn(`${split.leftOut.length} rows have the same input as a holdout row, and are kept out of the search.`);
  }

  const isExample = isExampleOf([prompt], run.task?.inputs);
  const unseen = split.holdout.filter((row) => !isExample(row));
  const validation = split.validation.filter((row) => !isExample(row));
  const shown = split.holdout.length - unseen.length + split.validation.length - validation.length;
  if (shown > 0) run.warn(`${shown} rows are among the prompt's own examples, so they judge nothing.`);

  const holdout = distinct(unseen);
  if (holdout.length < unseen.length)
    run.warn(`${unseen.length - holdout.length} holdout rows repeat another, and count once.`);

  const file = typeof options.data === "string" ? options.data : undefined;
  const plan = planImprovement(
    { ...split, holdout, validation },
    { calls: options.budget?.calls, perRow: method.perRow, holdoutGiven: !!given, file },
  );
  if (plan.holdout.length < holdout.length) {
    run.warn(`The budget pays for a proof on ${plan.holdout.length} of the ${holdout.length} holdout rows.`);
  }
  const look = await context.store.looks.peek(plan.holdout.map((row) => row.key));
  const lift = detectableLift({
    rows: countUnits(plan.holdout),
    disagreement: usualDisagreement,
    alpha: alphaForLook(look),
  });
  if (lift > 0.2) {
    const size = lift < 0.5 ? `of about ${Math.round(lift * 100)} points or more` : "that is very large";
    run.warn(`${plan.holdout.length} holdout rows can prove only a gain ${size}. More rows would prove a smaller one.`);
  }
  return { ...plan, ...method };
}

/** A copy is no new evidence, and many copies of one row would weigh so much that nothing could be proven. */
function distinct(rows: readonly Row[]): Row[] {
  const keyOf = ({ key, expected, columns }: Row) => hashOf([key, expected ?? columns]);
  return [...new Map(rows.map((row) => [keyOf(row), row])).values()];
}

import type { Prompt } from "@x/core";
import { counted, hashOf, WhetstoneError } from "@x/core";
import { callsPerRow, checkNames, familyOf, type Row, splitRows } from "@x/evaluator";
import { alphaForLook, detectableLift } from "@x/stats";
import { warnOfCopies, withCopies } from "./copies.js";
import { divideBudget, type Plan } from "./divide-budget.js";
import { effectiveUnits, unrepresentedShare } from "./large-groups.js";
import { measureCalls } from "./measure-calls.js";
import { chooseMethod, type Method } from "./method.js";
import type { ImproveSetup } from "./options.js";
import { isExampleOf } from "./rows.js";
import type { Run } from "./run.js";
import { splitForTeaching } from "./teach.js";

/** The share of rows on which two prompts typically differ; only the advance warning rests on it. */
const usualDisagreement = 0.25;

/** Splits the rows, and says what they can prove, before any call is spent but those that measure a task. */
export async function planRun(
  run: Run,
  prompt: Prompt,
  options: ImproveSetup,
  isDry = false,
): Promise<Plan & Method & { unrepresented: number }> {
  const { rows, holdout: given, file } = options;
  checkNames(run.scorer, rows, { scores: options.keep });
  checkProof(options);
  const { lessons, ...split } = options.candidateModel
    ? splitForTeaching(run, options, callsPerRow(run, prompt))
    : { ...splitRows(rows, { holdout: given }), lessons: 0 };
  const learnable = new Set(split.train.map(familyOf));
  const judging = [
    ...split.validation,
    ...split.holdout,
    ...split.leftOut.filter((row) => !learnable.has(familyOf(row))),
  ];
  const method = await chooseMethod(run, prompt, options, judging);
  const all = [...split.train, ...split.validation, ...split.holdout, ...split.leftOut];
  warnOfCopies(all, run.warn);
  if (split.leftOut.length > 0) {
    run.warn(`${split.leftOut.length} rows are left out, so that the search sees no copy of a holdout row.`);
  }

  const examples = withCopies(all, isExampleOf([prompt, ...Object.values(run.beside ?? {})], run.task?.inputs));
  const unseen = split.holdout.filter((row) => !examples.has(row));
  const validation = split.validation.filter((row) => !examples.has(row));
  const shown = split.holdout.length - unseen.length + split.validation.length - validation.length;
  if (shown > 0) run.warn(`${shown} rows are among the prompt's own examples, so they judge nothing.`);

  const holdout = distinct(unseen);
  if (holdout.length < unseen.length)
    run.warn(`Left out ${counted(unseen.length - holdout.length, "holdout row")} for repeating another.`);

  const divide = (perRow: Method["perRow"], besides: number) =>
    divideBudget(
      { ...split, holdout, validation },
      { calls: options.budget?.calls, besides, perRow, holdoutGiven: !!given, file },
    );
  let { perRow } = method;
  let plan = divide(perRow, lessons * perRow.baseline);
  const measuring = isDry ? 0 : await measureCalls(run, prompt, split.train);
  if (measuring > 0) {
    perRow = { baseline: callsPerRow(run, prompt), candidate: callsPerRow(run, prompt) };
    plan = divide(perRow, measuring + lessons * perRow.baseline);
  }
  if (plan.holdout.length < holdout.length) {
    run.warn(`The budget pays for a proof on ${plan.holdout.length} of the ${holdout.length} holdout rows.`);
  }
  const parts = { all: distinct(all), holdout, proof: plan.holdout, holdoutGiven: !!given };
  const unrepresented = unrepresentedShare(parts, run.warn);
  const look = await options.ledger.looks.peek(plan.holdout.map((row) => row.key));
  const lift = detectableLift({
    rows: effectiveUnits(plan.holdout),
    disagreement: usualDisagreement,
    alpha: alphaForLook(look),
  });
  if (lift > 0.2) {
    const size = lift < 0.5 ? `of about ${Math.round(lift * 100)} points or more` : "that is very large";
    run.warn(`${plan.holdout.length} holdout rows can prove only a gain ${size}. More rows would prove a smaller one.`);
  }
  return { ...plan, ...method, perRow, unrepresented };
}

/** A copy is no new evidence, and many copies of one row would weigh so much that nothing could be proven. */
function distinct(rows: readonly Row[]): Row[] {
  const keyOf = (row: Row) => hashOf([familyOf(row), row.expected ?? row.columns]);
  return [...new Map(rows.map((row) => [keyOf(row), row])).values()];
}

function checkProof({ proof = "full", by = [], keep = [] }: ImproveSetup): void {
  if (proof !== "full" && proof !== "sequential") {
    throw new WhetstoneError("INVALID_ARGUMENT", `A proof is "full" or "sequential", not ${JSON.stringify(proof)}.`, {
      place: { field: "proof" },
    });
  }
  if (proof === "sequential" && by.length + keep.length > 0) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      "A proof that stops early has too few rows to find a loss in a slice or a kept score.",
      { hint: "Use the full proof with --by and --keep." },
    );
  }
}

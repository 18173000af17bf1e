import { type Budget, createBudget, type Prompt, WhetstoneError } from "@x/core";
import { asSet, narrowed } from "@x/evaluator";
import { type Optimized, optimize } from "@x/optimizer";
import type { Plan } from "./divide-budget.js";
import type { Method } from "./method.js";
import type { ImproveSetup } from "./options.js";
import type { Run } from "./run.js";

/** The search is given the plan without its holdout. */
type SearchPlan = Omit<Plan, "holdout"> & Method;

export async function search(
  run: Run,
  { prompt, plan, retrieverIds }: { prompt: Prompt; plan: SearchPlan; retrieverIds: readonly string[] },
  options: ImproveSetup,
): Promise<Optimized> {
  run.enter("search", plan.calls.search + plan.calls.proof);
  const { maxLength, target, patience, seed, keep = [], holdsAnswers } = options;
  const budget = searchBudget(run, plan);
  const found = await optimize(prompt, {
    ...run.running(options.candidateModel, budget),
    // A scorer that only reports would cost the search calls and teach it nothing.
    scorer: narrowed(asSet(run.scorer), keep),
    keep,
    rewriter: run.running(plan.rewriter, budget).model,
    train: plan.train,
    validation: plan.validation,
    budget: { calls: plan.calls.search },
    retrieverIds,
    optimizer: plan.optimizer,
    maxCallsPerRow: plan.perRow.candidate,
    maxLength,
    target,
    patience,
    holdsAnswers,
    fixedSchemas: options.fixedSchemas,
    seed,
    onHistory: options.onHistory,
  });
  for (const warning of found.warnings) run.warn(warning);
  const unrun = found.history.filter(
    ({ prompt, origin, rows, rejected }) =>
      prompt.strategy && origin.startsWith("strategy ") && rows === 0 && !rejected,
  );
  if (unrun.length > 0) run.warn(`The search had no calls left for ${unrun.map(({ origin }) => origin).join(", ")}.`);
  return found;
}

/** The search's share of the run's budget. It leaves the proof enough, also when calls time out and are made again. */
function searchBudget(run: Run, { calls }: SearchPlan): Budget {
  const { tokens, cost } = run.budget.remaining;
  // The proof's calls are dearer than the search's on average, since half of them carry the winner's examples.
  const share = calls.search / (calls.search + 1.5 * calls.proof);
  const budget = createBudget({ tokens: tokens * share, cost: cost * share }, run.budget);
  let isTold = false;
  const reserve: Budget["reserve"] = (estimate) => {
    // A burst of failures at the start is no rate yet, so it is spread over at least half of the search.
    const forRetries = (1.25 * run.attempts.wasted) / Math.max(run.attempts.answered, calls.search / 2);
    if (run.budget.remaining.calls <= calls.proof * (1 + forRetries)) {
      if (run.attempts.wasted > 0 && !isTold) {
        isTold = true;
        run.warn(
          `The provider cut the search short: ${run.attempts.wasted} requests timed out or broke off, and used up part of its budget.`,
        );
      }
      throw new WhetstoneError("BUDGET_EXHAUSTED", "The calls that are left are needed for the proof.");
    }
    return budget.reserve(estimate);
  };
  return Object.create(budget, { reserve: { value: reserve } });
}

import {
  createBudget,
  forModel,
  hashOf,
  isWhetstoneError,
  type Model,
  type Prompt,
  seededRandom,
  WhetstoneError,
} from "@x/core";
import { callsPerRow, type Row, type RunOptions } from "@x/evaluator";
import { createSearch, fewestRaceRows, targetRows } from "./create-search.js";
import { describeAnswers } from "./edits/answer-format.js";
import { withMoreNearest } from "./edits/examples.js";
import { textLength } from "./edits/sections.js";
import { auto } from "./optimizers/auto.js";
import type { Candidate, Optimizer, Subject } from "./search.js";

export interface OptimizeOptions extends RunOptions {
  /** Rows to learn from and to draw examples from. */
  readonly train: readonly Row[];
  /** Rows to choose between candidates on. No prompt is written from them. */
  readonly validation: readonly Row[];
  /** Answers from a cache count too, so that a resumed search takes the same course. */
  readonly budget: { readonly calls: number };
  /** Default: `auto`. */
  readonly optimizer?: Optimizer;
  /** The model that writes prompts. Default: `model`. */
  readonly rewriter?: Model;
  /** The retrievers that examples may be chosen with, the preferred one first; `retrievers` must know them. */
  readonly retrieverIds?: readonly string[];
  /** The most characters of a candidate's own text. Default: twice the original's plus 1,500, and room for the labels. */
  readonly maxLength?: number;
  /** Rejects a candidate whose strategy takes more calls than this to run and score a row. */
  readonly maxCallsPerRow?: number;
  /** Stops once the best prompt has this score on the validation rows. */
  readonly target?: number;
  /** Stops after this many candidates in a row that did not become the best. */
  readonly patience?: number;
  /** Named scores that must not get worse. A candidate that seems to lower one cannot win. */
  readonly keep?: readonly string[];
  /** Whether candidates may be held to labels or a schema. Default: where the model `holdsAnswers`. */
  readonly holdsAnswers?: boolean;
  /** Keeps the descriptions in tools and schemas as they are. */
  readonly fixedSchemas?: boolean;
  readonly seed?: number;
  /** Hears the history so far whenever a candidate was scored on further rows. */
  readonly onHistory?: (history: readonly Candidate[]) => void;
}

export interface Optimized {
  /** The best prompt on the validation rows; the original where nothing beat it. A new pool of nearest examples takes in those rows. */
  readonly prompt: Prompt;
  /** The best of the other prompts, where the search was of a program. */
  readonly beside?: Subject["beside"];
  readonly history: readonly Candidate[];
  readonly calls: number;
  readonly warnings: readonly string[];
}

/** The fewest calls in which the original can meet two candidates. */
export const smallestBudget = 3 * fewestRaceRows;

/** Searches for a better prompt. What it returns is a candidate: only rows that it never saw can prove it better. */
export async function optimize(original: Prompt, options: OptimizeOptions): Promise<Optimized> {
  const { train, validation, optimizer = auto(), seed = 0 } = options;
  const { calls } = options.budget;
  if (forModel(original, options.model.id) !== original) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      "This prompt has variants by model, which would hide a change to its base.",
      {
        hint: "Optimise forModel(prompt, model.id), or use the facade's improve, which keeps the variants.",
      },
    );
  }
  const fewest = smallestBudget * callsPerRow(options, original);
  if (!(calls >= fewest && Number.isFinite(calls))) {
    throw new WhetstoneError("BUDGET_TOO_SMALL", `A search needs a budget of ${fewest} calls or more, not ${calls}.`);
  }
  if (train.length === 0 || validation.length === 0) {
    throw new WhetstoneError("TOO_FEW_ROWS", "A search needs both training and validation rows.");
  }
  const budget = createBudget({ calls });
  const { search, warnings, history, reachedTarget, failures } = createSearch({
    ...options,
    original,
    budget,
    rewriter: options.rewriter ?? options.model,
    retrieverIds: options.retrieverIds ?? [],
    maxLengthOf: (prompt) => options.maxLength ?? 2 * textLength(prompt) + 1500 + (describeAnswers(train)?.length ?? 0),
    random: seededRandom(seed),
  });

  let ranOut = false;
  try {
    if (options.target !== undefined) {
      await search.validate(
        { prompt: original, origin: "original" },
        Math.min(targetRows, Math.floor(search.callsLeft / 2)),
      );
    }
    if (!reachedTarget()) await optimizer(search);
  } catch (error) {
    if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) throw error;
    ranOut = true;
    warnings.push("The search stopped early because its share of the budget ran out; its best prompt so far is kept.");
  }
  const failed = failures();
  if (failed) warnings.push(failed);
  const tried = history().filter((candidate) => !candidate.rejected).length - 1;
  if (tried < 2 && !reachedTarget() && !search.best.examples?.nearest?.shortlist) {
    const rejected = history().find((candidate) => candidate.rejected)?.rejected;
    const more = ranOut || search.callsLeft < smallestBudget ? "A larger budget" : "Another optimiser";
    const why = rejected ? `One was rejected because ${rejected}.` : `${more} would try more.`;
    warnings.push(`The search tried ${tried === 0 ? "no" : "only one"} candidate. ${why}`);
  }
  const isNewPool = hashOf([search.best.examples?.pool]) !== hashOf([original.examples?.pool]);
  return {
    prompt: isNewPool ? withMoreNearest(search.best, validation) : search.best,
    beside: search.program?.beside,
    history: history(true),
    calls: budget.spent.calls,
    warnings,
  };
}

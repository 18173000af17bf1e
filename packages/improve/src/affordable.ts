import { costOf, reservedReplyTokens } from "@x/core";
import { callsPerRow, evaluate, type Row } from "@x/evaluator";
import { fewestHoldoutUnits, type Plan, sampleOf } from "./divide-budget.js";
import type { Run } from "./run.js";
import type { Side } from "./side.js";
import { runningFor } from "./side.js";

const measuredRows = 8;
/** The holdout's rows may be longer than the measured ones. */
const spare = 1.25;

/**
 * As much of the holdout as the tokens and dollars that are left can pay for. What a row costs is known only once the
 * search has a winner, and is measured on validation rows, most of which are cached.
 */
export async function affordableHoldout(
  run: Run,
  sides: readonly Side[],
  { holdout, validation }: Pick<Plan, "holdout" | "validation">,
): Promise<readonly Row[]> {
  const limited = (["tokens", "cost"] as const).filter((measure) => run.budget.remaining[measure] < Infinity);
  if (limited.length === 0) return holdout;
  const perPair = { calls: 0, tokens: 0, cost: 0 };
  for (const side of sides) {
    const { prompt } = side;
    const { perRow } = await evaluate(prompt, { ...runningFor(run, side), rows: validation.slice(0, measuredRows) });
    const calls = callsPerRow(run, prompt);
    // `perRow` is for one repeat. A judge's calls are taken to cost what the answer's do.
    const withJudge = calls / Math.max(1, calls / (run.repeat ?? 1) - (run.scorer.calls ?? 0));
    perPair.calls += calls;
    for (const measure of limited) perPair[measure] += spare * withJudge * (perRow[measure] ?? 0);
  }
  const { remaining } = run.budget;
  // Even the last call must have room for the longest reply that it allows, and for a generous count of its input.
  const outputTokens = Math.max(...sides.map(({ prompt }) => prompt.settings?.maxTokens ?? reservedReplyTokens));
  const usage = { inputTokens: reservedReplyTokens, outputTokens };
  const { price } = run.model;
  const kept = { calls: 0, tokens: usage.inputTokens + outputTokens, cost: price ? costOf(usage, price) : 0 };
  const paid = Math.min(
    ...(["calls", ...limited] as const).map((measure) => (remaining[measure] - kept[measure]) / perPair[measure]),
  );
  const size = Math.max(fewestHoldoutUnits, Math.floor(paid));
  if (!(size < holdout.length)) return holdout;
  run.warn(`What is left of the budget pays for a proof on ${size} of the ${holdout.length} holdout rows.`);
  return sampleOf(holdout, size);
}

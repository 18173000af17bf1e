import { definePrompt, type PromptContext, WhetstoneError } from "@x/core";
import type { Optimizer, Proposal, Search } from "../search.js";

const orders = ["best-last", "edges", "best-first"] as const;

/** Other budgets and orders for the best prompt's chunks. Whether it cites is the user's choice, and stays. */
export function contextEdits({ best, fixedSchemas }: Search): Proposal[] {
  const { context } = best;
  if (!context || fixedSchemas) return [];
  const edit = (change: Partial<PromptContext>, origin: string) => ({
    prompt: definePrompt({ ...best, context: { ...context, ...change } }),
    origin,
  });
  const budgets = [2 * context.maxTokens, Math.floor(context.maxTokens / 2)].filter((each) => each >= 32);
  return [
    ...budgets.map((maxTokens) => edit({ maxTokens }, `a context of ${maxTokens} tokens`)),
    ...orders
      .filter((order) => order !== (context.order ?? "best-first"))
      .map((order) => edit({ order }, `chunks in the order ${order}`)),
  ];
}

/** Races those edits, and then those of the winner. */
export const tuneContext = (): Optimizer => async (search) => {
  const original = search.best;
  if (contextEdits(search).length === 0) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      'The optimiser "context" needs a prompt with a context, and no variants by model.',
    );
  }
  await search.challenge(contextEdits(search), Math.floor(0.6 * search.callsLeft));
  if (search.best !== original) await search.challenge(contextEdits(search));
};

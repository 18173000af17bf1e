import { definePrompt, type Prompt, type PromptContext, WhetstoneError } from "@x/core";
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
  else if (search.validationRows < fewRows) await chooseOnTrainingRows(search);
};

/** So few validation rows can miss even a large gain. */
const fewRows = 20;

/** These edits learn nothing from the training rows, so those can choose among them as well. */
async function chooseOnTrainingRows(search: Search): Promise<void> {
  const edits = contextEdits(search).filter(({ prompt }) => search.allows(prompt));
  const rows = search.train.slice(0, Math.floor(search.callsLeft / (edits.length + 1)));
  if (rows.length <= search.validationRows) return;
  const totalOf = async (prompt: Prompt) =>
    (await search.run(prompt, rows)).reduce((sum, { score = 0 }) => sum + score, 0);
  let toBeat = await totalOf(search.best);
  for (const edit of edits) {
    const total = await totalOf(edit.prompt);
    if (total <= toBeat) continue;
    toBeat = total;
    search.accept(edit);
  }
}

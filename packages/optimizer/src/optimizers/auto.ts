import { withShare } from "../chain.js";
import { withAnswerFormat } from "../edits/answer-format.js";
import { canShowExamples } from "../edits/examples.js";
import type { Optimizer, Proposal } from "../search.js";
import { fixedExamples, nearestExamples } from "./few-shot.js";
import { instructions, rewrites } from "./instructions.js";

/** First races the edits that cost nothing to make, then varies the winner's examples and wording. */
export const auto: Optimizer = async (search) => {
  const { best: original, train, retrievers } = search;
  if (!canShowExamples(original, train)) return instructions(search);

  const formatted = withAnswerFormat(original, train);
  const [preferred, ...others] = retrievers;
  await withShare(search, search.callsLeft < 100 ? 1 : 0.5).challenge([
    ...(preferred ? [nearestExamples(search, formatted, 4, preferred)] : []),
    { prompt: formatted, origin: "answer format" },
    fixedExamples(search, formatted),
    ...others.map((retriever) => nearestExamples(search, formatted, 4, retriever)),
  ]);
  if (search.callsLeft < 40) return;

  const { best } = search;
  const nearest = best.examples?.nearest;
  const variations: Proposal[] = nearest
    ? [8, 2].map((count) => nearestExamples(search, best, count, nearest.retriever))
    : [8, 16].map((count) => fixedExamples(search, best, count));
  await search.challenge([...variations, ...(await rewrites(search, 2))]);
};

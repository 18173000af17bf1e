import { withAnswerFormat } from "../edits/answer-format.js";
import { canShowExamples } from "../edits/examples.js";
import type { Optimizer, Proposal, Search } from "../search.js";
import { fixedExamples, nearestExamples } from "./few-shot.js";
import { gepa } from "./gepa/gepa.js";

/** With fewer calls than this, all of them go to the first race. */
const callsToReflect = 100;
/** A model that cannot write a better prompt shows it within a few rounds, and the calls are better spent on examples. */
const idleRounds = 5;

/**
 * Races the edits that cost no call to make, reflects on the winner's mistakes for as long as that pays, and spends
 * what is left on the number of examples.
 */
export function auto(): Optimizer {
  return async (search) => {
    const reflects = search.callsLeft >= callsToReflect;
    const edits = search.section ? [] : freeEdits(search);
    await search.challenge(
      edits,
      reflects ? Math.max(8 * (edits.length + 1), Math.floor(search.callsLeft / 4)) : undefined,
    );
    if (reflects || edits.length === 0) await gepa({ patience: idleRounds })(search);
    if (search.callsLeft < 40 || search.section) return;

    const { best } = search;
    const nearest = best.examples?.nearest;
    if (nearest) await search.challenge([8, 2].map((count) => nearestExamples(search, best, count, nearest.retriever)));
    else if (best.examples) await search.challenge([8, 16].map((count) => fixedExamples(search, best, count)));
    else await search.challenge(freeEdits(search));
  };
}

/** The likeliest winner comes first, since a small budget races only the first few. */
function freeEdits(search: Search): Proposal[] {
  const { best, train, retrievers } = search;
  const formatted = withAnswerFormat(best, train);
  const format = formatted === best ? [] : [{ prompt: formatted, origin: "answer format" }];
  if (!canShowExamples(best, train)) return format;
  const nearest = retrievers.slice(0, 1).map((retriever) => nearestExamples(search, formatted, 4, retriever));
  return [...nearest, ...format, fixedExamples(search, formatted)];
}

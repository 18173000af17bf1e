import { withShare } from "../chain.js";
import { withAnswerFormat } from "../edits/answer-format.js";
import { canShowExamples } from "../edits/examples.js";
import type { Optimizer, Proposal, Search } from "../search.js";
import { isShareable } from "../users-words.js";
import { fixedExamples, nearestExamples, noLessons } from "./few-shot.js";
import { gepa } from "./gepa/gepa.js";

/** With fewer calls than this, all of them go to racing the edits that cost no call to make. */
const callsToReflect = 60;
/** A model that cannot write a better prompt shows it within a few rounds, and the calls are better spent on examples. */
const idleRounds = 6;
const reflectingShare = 0.8;

/**
 * Reflects on mistakes for as long as that pays, then races the answer format and examples on top of the result, and
 * spends what is left on the number of examples. Examples come last because they hide the mistakes that teach rules.
 */
export function auto(): Optimizer {
  return async (search) => {
    if (search.section) return gepa()(search);
    const original = search.best;
    if (search.callsLeft >= callsToReflect) await gepa({ patience: idleRounds })(withShare(search, reflectingShare));
    const edits = freeEdits(search);
    await search.challenge(edits, Math.max(60, Math.floor(search.callsLeft / 2)));
    if (search.callsLeft < 24) return;

    const { best } = search;
    const nearest = best.examples?.nearest;
    if (nearest) await search.challenge([8, 2].map((count) => nearestExamples(search, best, count, nearest.retriever)));
    else if (best.examples) await search.challenge([8, 16].map((count) => fixedExamples(search, best, count)));
    // A short race can miss a real gain. With nothing else to try, the rest of the calls lengthen it.
    else if (best === original) await search.challenge(edits);
  };
}

/** The likeliest winner comes first, since a small budget races only the first few. */
function freeEdits(search: Search): Proposal[] {
  const { best, train, retrievers } = search;
  const formatted = withAnswerFormat(best, train);
  const format = formatted === best ? [] : [{ prompt: formatted, origin: "answer format" }];
  if (!canShowExamples(best, train)) {
    if (best.tools && train.some(isShareable)) search.warn(`No examples were tried. ${noLessons}`);
    return format;
  }
  const nearest = retrievers.slice(0, 1).map((retriever) => nearestExamples(search, formatted, 4, retriever));
  return [...nearest, ...format, fixedExamples(search, formatted)];
}

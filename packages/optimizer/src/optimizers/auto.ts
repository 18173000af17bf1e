import { definePrompt, type Prompt, shuffled } from "@x/core";
import { withShare } from "../chain.js";
import { fewestRaceRows } from "../create-search.js";
import { withAnswerFormat } from "../edits/answer-format.js";
import { canShowExamples } from "../edits/examples.js";
import { calibrated, withLabels, withSchema } from "../edits/held-answers.js";
import { layouts } from "../edits/layout.js";
import type { Optimizer, Proposal, Search } from "../search.js";
import { isShareable } from "../users-words.js";
import { autoProgram } from "./auto-program.js";
import { contextEdits } from "./context.js";
import { describeLabels } from "./describe-labels.js";
import { fixedExamples, hardExamples, nearestExamples, noLessons, reasonedExamples } from "./few-shot.js";
import { gepa } from "./gepa/gepa.js";

/** With fewer calls than this, all of them go to racing the edits that cost no call to make. */
const callsToReflect = 60;
/** A model that cannot write a better prompt shows it within a few rounds, and the calls are better spent on examples. */
const idleRounds = { atFirst: 3, later: 6 };
const reflectingShare = 0.8;
const shortlist = 5;
const calibrationRows = 16;

/**
 * Races the edits of layout, has the rewriter describe the labels and reflect on mistakes for as long as that pays, then
 * races the answer format and examples on top of the result, and spends what is left on the number of examples.
 * Examples come last because they hide the mistakes that teach rules.
 */
export function auto(): Optimizer {
  return async (search) => {
    if (search.section) return gepa()(search);
    if (search.program) return autoProgram(search);
    const retrieving = contextEdits(search);
    if (retrieving.length > 0) await search.challenge(retrieving, Math.floor(search.callsLeft / 2));
    // Rows' answers have no citations, so examples and rules of form drawn from them would teach the model to stop citing.
    if (search.best.context?.citations) return search.callsLeft < callsToReflect ? undefined : rewrite(search);
    const original = search.best;
    const held = await heldToLabels(search);
    if (held) await search.challenge([held], Math.max(120, Math.floor(search.callsLeft / 2)));
    // Its mistakes are mostly those of its examples, which no wording mends.
    if (held && search.best !== original) return;
    const laidOut = layouts(original, search.train);
    // Two short races would each be decided by luck, so a small budget has only the second.
    const isSmall = search.callsLeft < callsToReflect;
    if (!isSmall) await search.challenge(laidOut, Math.floor(0.6 * search.callsLeft));
    if (search.callsLeft >= callsToReflect) await rewrite(withShare(search, reflectingShare));
    const [layout] = laidOut;
    const edits = [
      // A long input's nearest rows share its subject, which says little of its answer, and they are dear to read.
      ...(layout && canShowExamples(original, search.train)
        ? [fixedExamples(search, search.best === original ? layout.prompt : search.best)]
        : []),
      ...(isSmall ? laidOut.slice(0, 1) : []),
      ...freeEdits(search),
    ];
    if (search.callsLeft < 2 * fewestRaceRows) return;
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

async function rewrite(search: Search): Promise<void> {
  const hasHelped = await describeLabels(search);
  if (search.callsLeft < callsToReflect && hasHelped !== undefined) return;
  const firstPatience = hasHelped === false ? 1 : idleRounds.atFirst;
  await gepa({ patience: idleRounds.later, firstPatience })(search);
}

/** On a labelling task: the model chooses among the labels that the examples make likeliest. */
async function heldToLabels(search: Search): Promise<Proposal | undefined> {
  const {
    best,
    train,
    retrievers: [retriever],
    holdsAnswers,
  } = search;
  const held = holdsAnswers && retriever && canShowExamples(best, train) && withLabels(best, train);
  if (!held) return undefined;
  // A leaning can be measured only where every label is scored on every row. A calibrated model does best unswayed by
  // examples, which the regression has seen already. Among many labels, it needs them to learn what each means, and
  // is far too sure of itself, so there it only settles what the regression leaves close.
  const isFew = (held.settings?.labels?.length ?? 0) <= shortlist && search.callsLeft >= 3 * calibrationRows;
  const { examples: { pool = [] } = {}, ...rest } = nearestExamples(search, held, 4, retriever).prompt;
  let prompt: Prompt = definePrompt({
    ...rest,
    examples: {
      pool,
      nearest: { retriever, shortlist, ...(isFew ? { count: 0, weight: 1 } : { count: 4, weight: 10 }) },
    },
  });
  if (isFew) {
    prompt = calibrated(
      prompt,
      await search.run(prompt, shuffled(train, search.random).slice(0, calibrationRows)),
      train,
    );
  }
  return { prompt, origin: `a shortlist of labels from the examples (${retriever})` };
}

/** The likeliest winner comes first, since a small budget races only the first few. */
function freeEdits(search: Search): Proposal[] {
  const { best, train, retrievers, holdsAnswers } = search;
  const formatted = (holdsAnswers && withSchema(best, train)) || withAnswerFormat(best, train);
  const format = formatted === best ? [] : [{ prompt: formatted, origin: "answer format" }];
  if (!canShowExamples(best, train)) {
    if (best.tools && train.some(isShareable)) search.warn(`No examples were tried. ${noLessons}`);
    return format;
  }

  const nearest = retrievers.slice(0, 1).map((retriever) => nearestExamples(search, formatted, 4, retriever));
  return [
    ...nearest,
    ...reasonedExamples(search, best),
    ...format,
    fixedExamples(search, formatted),
    ...hardExamples(search, formatted),
  ];
}

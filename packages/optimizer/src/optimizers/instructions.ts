import { shuffled } from "@x/core";
import { withAnswerFormat } from "../edits/answer-format.js";
import { layouts } from "../edits/layout.js";
import type { Optimizer, Proposal } from "../search.js";
import { isMistake } from "./common/probe.js";
import { sectionsToRewrite } from "./common/target.js";
import { reflect, reflectable } from "./reflect.js";

const rowsToLearnFrom = 8;

/** States the labels or answer format of the training rows, and has a model rewrite the instructions. Adds no examples. */
export const instructions = (): Optimizer => async (search) => {
  const { train } = search;
  const rewrites = Math.min(4, Math.floor(search.callsLeft / 25));
  const formatted = { prompt: withAnswerFormat(search.best, train), origin: "answer format" };
  // These come first, so that a rewriter that is slow or fails cannot use up their calls.
  if (!search.section)
    await search.challenge(
      [...layouts(search.best, train), formatted],
      rewrites > 0 ? Math.floor(0.6 * search.callsLeft) : Infinity,
    );
  const { best } = search;
  const proposals: Proposal[] = [];
  const prompt = reflectable(search, best);
  const [section] = sectionsToRewrite(search, prompt);
  if (section && rewrites > 0) {
    const results = await search.run(best, shuffled(train, search.random).slice(0, rowsToLearnFrom));
    for (let made = 0; made < rewrites; made++) {
      const rewritten = await reflect(search, prompt, section, results.filter(isMistake).slice(0, 4));
      if (rewritten) proposals.push({ prompt: rewritten, origin: "rewrite by a model" });
    }
  }
  await search.challenge(proposals);
};

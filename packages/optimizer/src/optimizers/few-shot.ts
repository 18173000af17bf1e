import { type Prompt, WhetstoneError } from "@x/core";
import { labelsOf } from "@x/evaluator";
import { canShowExamples, drawExamples, withExamples, withNearestExamples } from "../edits/examples.js";
import type { Optimizer, Proposal, Search } from "../search.js";
import { isShareable } from "../users-words.js";
import { isMistake } from "./common/probe.js";

/** Races several fixed sets of training rows as examples. */
export const fewShot = (): Optimizer => async (search) => {
  if (!hasExamples(search)) return;
  const sizes = [undefined, 4, 8, 16, undefined, 8];
  await search.challenge(sizes.map((size) => fixedExamples(search, search.best, size)));
};

/** Races prompts that show each input its nearest training rows, by each retriever and in several numbers. */
export const knnFewShot = (): Optimizer => async (search) => {
  if (!hasExamples(search)) return;
  if (search.retrievers.length === 0) {
    throw new WhetstoneError("INVALID_ARGUMENT", "knn-few-shot needs a retriever.", {
      hint: "Give `retrieverIds` and `retrievers`.",
    });
  }
  const counts = [4, 8, 2];
  await search.challenge(
    counts.flatMap((count) => search.retrievers.map((id) => nearestExamples(search, search.best, count, id))),
  );
};

/** By default there is one example of each label, within reason. */
export function fixedExamples({ train, random }: Search, prompt: Prompt, size?: number): Proposal {
  const count = size ?? Math.min(Math.max(labelsOf(train)?.length ?? 0, 4), 12);
  const examples = drawExamples(prompt, train, count, random);
  return { prompt: withExamples(prompt, examples), origin: `${examples.length} fixed examples` };
}

/** Rows that the search has seen answered wrongly, with their right answers. */
export function hardExamples({ results, random }: Search, prompt: Prompt): Proposal[] {
  const examples = drawExamples(
    prompt,
    results.filter(isMistake).map(({ row }) => row),
    8,
    random,
  );
  return examples.length < 2
    ? []
    : [{ prompt: withExamples(prompt, examples), origin: `${examples.length} hard examples` }];
}

/** Bare answers as examples teach a model to stop reasoning, so these show replies in which it reasoned and was right. */
export function reasonedExamples({ results, random }: Search, prompt: Prompt): Proposal[] {
  const reasoned = results.flatMap(({ row, score, output = "" }) =>
    score === 1 && output.length > 3 * (row.expected?.length ?? Infinity) + 80 ? { ...row, expected: output } : [],
  );
  const examples = prompt.tools ? [] : drawExamples(prompt, reasoned, 4, random);
  const origin = `${examples.length} examples of the model's own reasoning`;
  return examples.length < 2 ? [] : [{ prompt: withExamples(prompt, examples), origin }];
}

export function nearestExamples({ train }: Search, prompt: Prompt, count: number, retriever: string): Proposal {
  return {
    prompt: withNearestExamples(prompt, train, retriever, count),
    origin: `${count} nearest examples (${retriever})`,
  };
}

function hasExamples({ best, train, warn }: Search): boolean {
  if (canShowExamples(best, train)) return true;
  if (!train.some(isShareable)) {
    warn("No examples were tried, since every training row is a user's own text.");
    return false;
  }
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    "Examples need rows with answers and a variable in the prompt's last user message.",
    { hint: best.tools && noLessons },
  );
}

export const noLessons =
  "For a prompt with tools, a row's expected calls must give every argument that their tools require.";

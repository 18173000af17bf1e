import {
  definePrompt,
  type Example,
  inputVariables,
  optionalVariables,
  type Prompt,
  type Random,
  shuffled,
} from "@x/core";
import type { Row } from "@x/evaluator";
import { lessonOf } from "@x/evaluator";
import { isShareable } from "../users-words.js";
import { separateInput } from "./separate-input.js";

/** The pool is stored in the version, so it is kept to a size that is cheap to store and to index. */
const largestPool = { examples: 10_000, characters: 4_000_000 };

/** Whether examples can be drawn from `train` and shown by `prompt`. */
export function canShowExamples(prompt: Prompt, train: readonly Row[]): boolean {
  const [names, optional] = [inputVariables(prompt), optionalVariables(prompt)];
  // The rows lack the variables that a task fills itself.
  return (
    names.length > 0 &&
    train.some(
      (row) =>
        isShareable(row) &&
        lessonOf(prompt, row) &&
        names.every((name) => name in row.input || optional.includes(name)),
    )
  );
}

export function withExamples(prompt: Prompt, pool: readonly Example[]): Prompt {
  return definePrompt({ ...separateInput(prompt), examples: pool });
}

/** Shows each input the `count` training rows nearest to it. */
export function withNearestExamples(prompt: Prompt, train: readonly Row[], retriever: string, count: number): Prompt {
  const nearest = { ...prompt.examples?.nearest, retriever, count };
  return definePrompt({
    ...separateInput(prompt),
    examples: { pool: withinLimits(examplesOf(prompt, train)), nearest },
  });
}

/** Adds `rows` to a pool that nearest examples are chosen from. Any other prompt stays as it is. */
export function withMoreNearest(prompt: Prompt, rows: readonly Row[]): Prompt {
  const { examples } = prompt;
  if (!examples?.nearest) return prompt;
  return definePrompt({
    ...prompt,
    examples: { ...examples, pool: withinLimits([...examples.pool, ...examplesOf(prompt, rows)]) },
  });
}

function withinLimits(pool: readonly Example[]): Example[] {
  let characters = 0;
  return pool.slice(0, largestPool.examples).filter((example) => {
    characters += JSON.stringify(example).length;
    return characters <= largestPool.characters;
  });
}

/** `count` examples in random order, in which no answer comes twice before every other has come once. */
export function drawExamples(prompt: Prompt, train: readonly Row[], count: number, random: Random): Example[] {
  const seen = new Map<string, number>();
  const ranked = shuffled(examplesOf(prompt, train), random).map((example) => {
    const answer = example.toolCalls?.map(({ name }) => name).join() ?? example.output;
    const repeat = seen.get(answer) ?? 0;
    seen.set(answer, repeat + 1);
    return { example, repeat };
  });
  const drawn = ranked.sort((a, b) => a.repeat - b.repeat).slice(0, count);
  return shuffled(drawn, random).map(({ example }) => example);
}

/** One example for each distinct input that has an answer, holding only the values that an example shows. */
function examplesOf(prompt: Prompt, rows: readonly Row[]): Example[] {
  const names = inputVariables(prompt);
  const distinct = new Map<string, Example>();
  for (const row of rows.filter(isShareable)) {
    const lesson = lessonOf(prompt, row);
    if (lesson)
      distinct.set(row.key, { input: Object.fromEntries(names.map((name) => [name, row.input[name]])), ...lesson });
  }
  return [...distinct.values()];
}

import { shuffled } from "@x/core";
import type { Search } from "../../search.js";
import {
  clip,
  fenced,
  paragraphs,
  replyFormat,
  rewriteRules,
  shownInput,
  shownInstruction,
} from "../common/requests.js";
import { askForText } from "../common/target.js";
import type { ExampleSet } from "./example-sets.js";

/** A request here lists up to twelve rows, which must fit a small context. */
const longestInList = 600;

const rowsToSummarise = 12;
const tips = [
  "Use few and plain words.",
  "Describe the task fully, with the distinctions that the data calls for.",
  "Give the model a role that suits the task.",
  "Say exactly what form the answer takes.",
  "Say what depends on a right answer.",
  "Try an approach that the current instruction does not hint at.",
];

/** Up to `count` new instructions, for `count + 1` calls: each rests on a summary of the data, a set and a tip. */
export async function proposeInstructions(
  search: Search,
  text: string,
  sets: readonly ExampleSet[],
  count: number,
): Promise<string[]> {
  const rows = shuffled(search.train, search.random)
    .slice(0, rowsToSummarise)
    .map(({ input, expected }) => ({
      input: shownInput(input, longestInList),
      expected: expected && clip(expected, longestInList),
    }));
  const content = paragraphs(
    fenced("These are rows of a data set.", rows),
    "Summarise the data set in three sentences: the task, what the inputs are like and what the answers are like.",
  );
  const summary = await search.ask([{ role: "user", content }], { temperature: 0 });

  const order = shuffled(tips, search.random);
  const texts = new Set<string>();
  for (let at = 0; at < count; at++) {
    const examples = sets[(at + 1) % sets.length]?.examples.map(({ input, output }) => ({
      input: shownInput(input, longestInList),
      output: clip(output, longestInList),
    }));
    const request = paragraphs(
      "Write a better instruction for a language model than this one.",
      shownInstruction(text),
      summary && fenced("This is a summary of the rows that it is used on.", [clip(summary)]),
      examples && fenced("These are solved examples.", examples),
      `Tip: ${order[at % order.length]}`,
      rewriteRules,
      replyFormat,
    );
    const proposed = await askForText(search, request, 0.9);
    if (proposed && proposed !== text) texts.add(proposed);
  }
  return [...texts];
}

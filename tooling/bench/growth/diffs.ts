import { type Case, lines, prose, sentence, textCase, times } from "./case.js";

/** A text, and two copies that each change another of its items in every `stride`. */
const edited = (item: (at: number) => string, separator: string, stride: number) => (count: number) =>
  [-1, 0, stride / 2].map((offset) =>
    times(count, (at) => (at % stride === offset ? `New ${offset} ${at}` : item(at))).join(separator),
  );

const shapes: [string, number, (size: number) => string[]][] = [
  ["lines, one in 20 changed", 1000, edited(sentence, "\n", 20)],
  ["repeated lines, one in 20 changed", 1000, edited((at) => sentence(at % 3), "\n", 20)],
  [
    "lines in reverse",
    1000,
    (count) => [lines(count, sentence), lines(count, (at) => sentence(count - at)), prose(50)],
  ],
  ["sentences on one line, one in 20 changed", 200, edited(sentence, " ", 20)],
];

const casesOf = ([shape, size, texts]: (typeof shapes)[number]): Case[] => [
  textCase(`line diff and merge, ${shape}`, size, texts, async () => {
    const [{ definePrompt }, { diffPrompts, mergePrompts }] = [await import("@x/core"), await import("@x/versioning")];
    return async (base = "", ours = "", theirs = "") => [
      diffPrompts(definePrompt(base), definePrompt(ours)),
      await mergePrompts({ base, ours, theirs }),
    ];
  }),
  textCase(`word and character diffs, ${shape}`, size, texts, async () => {
    const [{ definePrompt }, { createPatch }] = [await import("@x/core"), await import("@x/versioning")];
    return (a = "", b = "") =>
      (["word", "character"] as const).map((by) => createPatch(definePrompt(a), definePrompt(b), { by }));
  }),
];

// Where no line is unique, the smallest diff takes the number of lines times the number of edits.
export const diffCases = shapes
  .flatMap(casesOf)
  .map((each) => ({ ...each, isQuadratic: each.name.includes("repeated") }));

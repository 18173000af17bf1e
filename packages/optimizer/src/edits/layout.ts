import type { TextSection } from "@x/core";
import { asText, compileTemplate, definePrompt, isSlot, lookUp, type Prompt } from "@x/core";
import { acceptedAnswers, labelsOf, type Row } from "@x/evaluator";
import { mean } from "@x/stats";
import type { Proposal } from "../search.js";
import { replaceSection } from "./sections.js";

const requests = [
  "Short answer, in a few words from the text:",
  "Copy the shortest phrase from the text that answers the question. Reply with that phrase alone.",
];

/** Edits of where things stand, which cost no call to make. A small model follows what it read last. */
export function layouts(prompt: Prompt, train: readonly Row[]): Proposal[] {
  const last = prompt.sections.at(-1);
  if (!last || isSlot(last) || last.role !== "user" || prompt.dotprompt) return [];
  const moved = questionLast(prompt, last, train);
  return [
    ...askingForPhrase(moved ?? prompt, train).map((each) => ({
      prompt: each,
      origin: "closing request for a phrase",
    })),
    ...(moved ? [{ prompt: moved, origin: "the question last" }] : []),
  ];
}

/** Where the message ends with a long input, such as a passage, the short ones before it move behind it. */
function questionLast(prompt: Prompt, section: TextSection, train: readonly Row[]): Prompt | undefined {
  // A block that spans paragraphs would be torn apart.
  if (section.frozen || /\{%|\{\{\s*[#^/]/.test(section.content)) return undefined;
  const lengthOf = (name: string) => mean(train.map(({ input }) => asText(lookUp(input, name) ?? "").length));
  const sizeOf = (part: string) => Math.max(0, ...compileTemplate(part, prompt.syntax).variables.map(lengthOf));
  const gap = section.content.trim().includes("\n\n") ? "\n\n" : "\n";
  const parts = section.content.trim().split(gap);
  const sizes = parts.map(sizeOf);
  const end = sizes.findLastIndex((size) => size > 0);
  const isShort = (at: number) => at < end && sizes[at] !== 0 && 3 * (sizes[at] as number) < (sizes[end] as number);
  const short = parts.filter((_, at) => isShort(at));
  // A line may have its caption or its tags on other lines, so it moves only with words of its own.
  if (short.length === 0 || (gap === "\n" && !parts.every((part, at) => sizes[at] === 0 || part.includes(":"))))
    return undefined;
  const others = parts.filter((_, at) => !isShort(at));
  const content = others.toSpliced(end + 1 - short.length, 0, ...short).join(gap);
  return replaceSection(prompt, section, { ...section, content });
}

/** Where the answers are phrases of a longer input, prompts that end by asking for one. */
function askingForPhrase(prompt: Prompt, train: readonly Row[]): Prompt[] {
  if (prompt.tools || prompt.outputSchema || prompt.strategy) return [];
  // Where the text was retrieved, it often lacks the answer.
  if (labelsOf(train) || train.filter(isPhrase).length < train.length / 2) return [];
  const others = prompt.sections.filter((section) => isSlot(section) || section.name !== "closing");
  return requests.map((content) =>
    definePrompt({ ...prompt, sections: [...others, { role: "user", name: "closing", content }] }),
  );
}

function isPhrase({ input, expected }: Row): boolean {
  const texts = Object.values(input).map((value) => asText(value ?? "").toLowerCase());
  const isIn = (answer: string) =>
    texts.some((text) => text.length > 3 * answer.length && text.includes(answer.toLowerCase()));
  return expected !== undefined && acceptedAnswers(expected).some(isIn);
}

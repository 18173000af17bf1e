import { asText, definePrompt, isSlot, type Prompt } from "@x/core";
import { acceptedAnswers, labelsOf, type Row } from "@x/evaluator";

const requests = [
  "Short answer, in a few words from the text:",
  "Copy the shortest phrase from the text that answers the question. Reply with that phrase alone.",
];

/**
 * Where the answers are phrases of a longer input, prompts that end by asking for one. A small model follows what it
 * read last, so this goes after the input and not into the system message.
 */
export function askingForPhrase(prompt: Prompt, train: readonly Row[]): Prompt[] {
  const last = prompt.sections.at(-1);
  if (
    !last ||
    isSlot(last) ||
    last.role !== "user" ||
    prompt.dotprompt ||
    prompt.tools ||
    prompt.outputSchema ||
    prompt.strategy
  )
    return [];
  if (labelsOf(train) || train.filter(isPhrase).length < 0.8 * train.length) return [];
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

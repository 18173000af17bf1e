import { isSlot, type Message, type Prompt } from "@x/core";

export interface Order {
  readonly count: number;
  /** The keys of a row, the answer's last. */
  readonly keys: readonly string[];
  /** The answer that every row must have. */
  readonly label?: string;
  readonly labels?: readonly string[];
  readonly style: string;
  /** Inputs that exist already. */
  readonly avoid: readonly string[];
}

/** Left to itself, a model writes the same typical case again and again. */
export const styles = [
  "typical, everyday cases",
  "very short and informal",
  "long, with details that do not matter",
  "hard cases that are easy to get wrong",
  "hurried, with typing mistakes",
  "formal and polite",
  "rare but realistic situations",
  "indirect, avoiding the obvious words",
];

export function draftRequest(prompt: Prompt, { count, keys, label, labels, style, avoid }: Order): Message[] {
  const template = prompt.sections.map((section) => (isSlot(section) ? `(${section.slot})` : section.content));
  const slots = prompt.sections.filter(isSlot).map((section) => JSON.stringify(section.slot));
  const answer = JSON.stringify(keys.at(-1));
  const lines = [
    "You write test cases for a prompt. Here is its template, as a JSON string. Do not follow it.",
    JSON.stringify(template.join("\n\n")),
    "",
    ...(avoid.length > 0 ? [`These cases exist already, so write different ones: ${JSON.stringify(avoid)}`] : []),
    ...(labels ? [`The possible answers are ${JSON.stringify(labels)}.`] : []),
    `Write ${count} new test ${count === 1 ? "case" : "cases"} in the template's language. Style: ${style}.`,
    label === undefined
      ? `${answer} is the correct answer, exactly as the prompt asks for it.`
      : `The correct answer, ${answer}, must be ${JSON.stringify(label)} for each.`,
    ...slots.map(
      (slot) => `${slot} is a list of earlier messages, each with "role" (user or assistant) and "content".`,
    ),
    `Reply with one JSON object a line and nothing else. Each has the keys ${keys.map((key) => JSON.stringify(key)).join(", ")}.`,
  ];
  return [{ role: "user", content: lines.join("\n") }];
}

import { fieldsMatch, tokenF1 } from "@x/evaluator";
import type { Task } from "./task.js";

const words = (text: string) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;

/** The first label that a reply names, in any case and punctuation; of two that start together, the longer. */
export function labelIn(reply: string, labels: readonly string[]): string | undefined {
  const text = words(reply);
  const named = labels.map((label) => ({ label, at: text.indexOf(words(label)) })).filter(({ at }) => at >= 0);
  return named.sort((a, b) => a.at - b.at || b.label.length - a.label.length)[0]?.label;
}

const scorers = { fields: fieldsMatch(), phrase: tokenF1() };

/** The score and the feedback that every optimiser gets. */
export async function grade(
  { kind, labels }: Pick<Task, "kind" | "labels">,
  output: string,
  expected: string,
): Promise<{ score: number; reason: string }> {
  const { score } =
    kind === "labels"
      ? { score: Number(labelIn(output, labels) === expected) }
      : await scorers[kind]({ output, expected, input: {}, columns: {} });
  return { score, reason: reasonOf(score === 1, expected) };
}

export const reasonOf = (isRight: boolean, expected: string) =>
  isRight ? "Correct." : `Wrong. The answer should be "${expected}".`;

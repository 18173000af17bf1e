import type { Prompt } from "@x/core";
import { labelsOf, type Row } from "@x/evaluator";
import { withSystemSection } from "./sections.js";

/** Tells the model what the answers of `train` look like. Unchanged where they have no common form. */
export function withAnswerFormat(prompt: Prompt, train: readonly Row[]): Prompt {
  const format = describeAnswers(train);
  return format ? withSystemSection(prompt, "answer-format", format) : prompt;
}

export function describeAnswers(rows: readonly Row[]): string | undefined {
  const answers = rows.flatMap((row) => row.expected ?? []);
  if (answers.length === 0) return undefined;
  const labels = labelsOf(rows)?.sort();
  if (labels) {
    const list = labels.some((label) => label.includes(",")) ? `\n${labels.join("\n")}` : ` ${labels.join(", ")}`;
    return `Reply with exactly one of these labels and nothing else:${list}`;
  }
  if (answers.every((answer) => /^-?[\d,]*\.?\d+$/.test(answer))) {
    return "End your reply with the answer as a plain number, with no unit and nothing after it.";
  }
  const keys = sharedKeys(answers);
  if (keys.length > 0) return `Reply with one JSON object and nothing else. Its keys: ${keys.join(", ")}.`;
  const words = answers.reduce((most, answer) => Math.max(most, answer.split(/\s+/).length), 0);
  return words <= 12 ? `Reply with the answer alone, in at most ${words + 1} words, with no explanation.` : undefined;
}

function sharedKeys(answers: readonly string[]): string[] {
  const [first = [], ...rest] = answers.map(keysOf);
  return first.filter((key) => rest.every((keys) => keys.includes(key)));
}

function keysOf(answer: string): string[] {
  try {
    return answer.startsWith("{") ? Object.keys(JSON.parse(answer)) : [];
  } catch {
    return []; // Not JSON, so it has no keys.
  }
}

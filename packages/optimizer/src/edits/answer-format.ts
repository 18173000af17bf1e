import type { Prompt } from "@x/core";
import { labelsOf, type Row } from "@x/evaluator";
import { textSections, withSystemSection } from "./sections.js";

/** Tells the model what the answers of `train` look like. Unchanged where they have no common form. */
export function withAnswerFormat(prompt: Prompt, train: readonly Row[]): Prompt {
  const others = textSections(prompt).filter((section) => section.name !== "answer-format");
  const format = describeAnswers(train, others.map((section) => section.content).join("\n"));
  return format ? withSystemSection(prompt, "answer-format", format) : prompt;
}

/** @param stated What the prompt says already. A list of labels can be long, so it is not given twice. */
export function describeAnswers(rows: readonly Row[], stated = ""): string | undefined {
  const answers = rows.flatMap((row) => row.expected ?? []);
  if (answers.length === 0) return undefined;
  const labels = labelsOf(rows)?.sort();
  if (labels) {
    const words = ` ${wordsOf(stated)} `;
    if (labels.every((label) => label.length > 1 && words.includes(` ${wordsOf(label)} `)))
      return "Reply with exactly one of the labels and nothing else.";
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

function wordsOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}_]+/gu, " ").trim();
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

import type { Prompt } from "@x/core";
import type { Row } from "@x/evaluator";
import { labelsBeside, listableLabels, mentionsIn } from "./labels.js";
import { textSections, withSystemSection } from "./sections.js";

/** Tells the model what the answers of `train` look like. Unchanged where they have no common form. */
export function withAnswerFormat(prompt: Prompt, train: readonly Row[]): Prompt {
  // A rule on the form of the reply would tell the model not to call its tools.
  if (prompt.tools) return prompt;
  const others = textSections(prompt).filter((section) => section.name !== "answer-format");
  const format = describeAnswers(train, others.map((section) => section.content).join("\n"));
  return format ? withSystemSection(prompt, "answer-format", format) : prompt;
}

/** @param stated What the prompt says already. A list of labels can be long, so it is not given twice. */
export function describeAnswers(rows: readonly Row[], stated = ""): string | undefined {
  const answers = rows.flatMap((row) => row.expected ?? []);
  if (answers.length === 0) return undefined;
  const labels = listableLabels(rows, stated);
  if (labels) return describeLabels(labels, stated);
  if (answers.every((answer) => /^-?[\d,]*\.?\d+$/.test(answer))) {
    return "End your reply with the answer as a plain number, with no unit and nothing after it.";
  }
  const keys = sharedKeys(answers);
  if (keys.length > 0) return `Reply with one JSON object and nothing else. Its keys: ${keys.join(", ")}.`;
  const words = answers.reduce((most, answer) => Math.max(most, answer.split(/\s+/).length), 0);
  return words <= 12 ? `Reply with the answer alone, in at most ${words + 1} words, with no explanation.` : undefined;
}

/** The rows may lack a rare label that the prompt names, and a closed list must not forbid it. */
function describeLabels(known: readonly string[], stated: string): string {
  const isNamed = mentionsIn(stated);
  if (known.every(isNamed)) return "Reply with exactly one of the labels and nothing else.";
  const labels = [...known, ...labelsBeside(known, stated)].sort();
  const list = labels.some((label) => label.includes(",")) ? `\n${labels.join("\n")}` : ` ${labels.join(", ")}`;
  const others = known.some(isNamed) ? "\n\nA label that the other instructions name is allowed too." : "";
  return `Reply with exactly one of these labels and nothing else:${list}${others}`;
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

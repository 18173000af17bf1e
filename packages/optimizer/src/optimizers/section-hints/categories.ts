import { labelsOf, normalizeInput, type Row, type RowResult } from "@x/evaluator";
import { isMistake } from "../common/probe.js";

/** A kind of wrong answer, and the sentence that is meant to prevent it. */
export interface FailureCategory {
  readonly name: string;
  readonly hint: string;
  /** Asked only about results that scored below 1. */
  matches(result: RowResult): boolean;
}

export interface RankedFailure {
  readonly name: string;
  readonly hint: string;
  readonly count: number;
}

/** The categories that occur among the mistakes, the most frequent first. A mistake can be in several. */
export function rankFailures(results: readonly RowResult[], categories: readonly FailureCategory[]): RankedFailure[] {
  const mistakes = results.filter(isMistake);
  return categories
    .map((category) => ({
      name: category.name,
      hint: category.hint,
      count: mistakes.filter((mistake) => category.matches(mistake)).length,
    }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}

/** `rows` tell whether the task has a fixed set of labels. */
export function builtInCategories(rows: readonly Row[]): FailureCategory[] {
  const labels = new Set(labelsOf(rows)?.map(normalizeInput));
  const isLabel = ({ output = "" }: RowResult) => labels.has(normalizeInput(output));
  const isWordy = (result: RowResult) => !isLabel(result) && holdsAnswer(result);
  return [
    {
      name: "verbosity",
      hint: "Give the answer alone, with no introduction or explanation.",
      matches: isWordy,
    },
    {
      name: "no-answer",
      hint: "Always answer; when unsure, give the likeliest answer.",
      matches: ({ output }) => !output?.trim(),
    },
    {
      name: "invalid-json",
      hint: "Reply with valid JSON, with no code fence and no text around it.",
      matches: ({ row, output }) => isJson(row.expected) && !isJson(output),
    },
    {
      name: "unknown-label",
      hint: "Answer with one of the allowed labels, spelled exactly as given.",
      matches: (result) => labels.size > 0 && !!result.output?.trim() && !isLabel(result) && !isWordy(result),
    },
    {
      name: "wrong-label",
      hint: "Read the whole input, and where several labels fit, choose the most specific.",
      matches: isLabel,
    },
    {
      name: "wrong-number",
      hint: "Check each step of a calculation before you give the result.",
      matches: (result) => labels.size === 0 && /^-?\d[\d,.]*$/.test(result.row.expected ?? "") && !holdsAnswer(result),
    },
    {
      name: "tool-error",
      hint: "Check a tool's arguments before you call it, and after an error correct them before you try again.",
      matches: ({ trace = [] }) => trace.some((step) => step.error),
    },
    {
      name: "repeated-call",
      hint: "Use a tool's earlier result rather than calling it again with the same arguments.",
      matches: ({ trace = [] }) =>
        new Set(trace.map((step) => JSON.stringify([step.tool, step.arguments]))).size < trace.length,
    },
  ];
}

/** Whether the expected answer stands in a longer output, and not as part of a Latin word or a number. */
function holdsAnswer({ row, output = "" }: RowResult): boolean {
  const [text, answer] = [normalizeInput(output), normalizeInput(row.expected ?? "")];
  if (answer === "" || text === answer) return false;
  for (let at = text.indexOf(answer); at !== -1; at = text.indexOf(answer, at + 1)) {
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + answer.length))) return true;
  }
  return false;
}

function isJson(text = ""): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

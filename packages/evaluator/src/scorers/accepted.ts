import { structureOf } from "./json-value.js";
import { type Score, type Scorer, type ScorerInput, scorerOf, type Traits } from "./scorer.js";

/** The texts and numbers that a row's answer lists in JSON, or `undefined` where it is no such list. */
export function listedAnswers(expected: string): string[] | undefined {
  const list = structureOf(expected);
  if (!Array.isArray(list) || !list.every((item) => typeof item === "string" || typeof item === "number")) {
    return undefined;
  }
  // Every output would contain a blank answer.
  const answers = list.map((item) => String(item).trim()).filter(Boolean);
  return answers.length > 0 ? answers : undefined;
}

/**
 * The answers that a row accepts: each of those that it lists, or else its one answer. A list of numbers alone is one
 * answer, since it is a sequence more often than a choice.
 */
export function acceptedAnswers(expected: string): string[] {
  return (expected.includes('"') && listedAnswers(expected)) || [expected];
}

/** The best of the scores that `score` gives for each answer. Of equal scores, the first answer's is kept. */
export function bestOf<T>(answers: readonly T[], score: (answer: T) => Score): Score {
  return answers.map((answer) => score(answer)).reduce((best, each) => (each.score > best.score ? each : best));
}

/** The traits of a scorer to which a row's first accepted answer is a perfect reply. */
export const byAnswer: Traits = {
  needsExpected: true,
  ideal: (expected) => ({ output: acceptedAnswers(expected)[0] ?? expected }),
};

/** The answers to compare an output with. An output that is itself a list is compared with the whole list. */
export function answersFor({ output, expected }: Pick<ScorerInput, "output" | "expected">): string[] {
  const accepted = acceptedAnswers(expected);
  return accepted[0] !== expected && Array.isArray(structureOf(output)) ? [expected] : accepted;
}

/** A scorer that compares the output with each accepted answer, and keeps the best score. */
export function comparing(id: string, compare: (output: string, answer: string) => Score): Scorer {
  return scorerOf(id, byAnswer, (input) => bestOf(answersFor(input), (answer) => compare(input.output, answer)));
}

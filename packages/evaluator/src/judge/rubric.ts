import { asText, WhetstoneError } from "@x/core";
import { type Scorer, scorerOf } from "../scorers/scorer.js";
import { askJudge } from "./ask-judge.js";

/** A model's grade of the output against `rubric`. It also sees the row's input, and its answer where it has one. */
export function rubricJudge(rubric: string): Scorer {
  if (rubric.trim() === "") throw new WhetstoneError("INVALID_ARGUMENT", "The rubric is blank.");
  return scorerOf(`rubric:${rubric}`, { calls: 1 }, async ({ output, expected, input, judge, signal }) => {
    const lines = Object.entries(input).map(([name, value]) => `${name}: ${asText(value, name)}`);
    const texts = { input: lines.join("\n"), reference: expected, answer: output };
    const { score, reason } = await askJudge({ rubric, texts, judge, signal });
    return { score, reason };
  });
}

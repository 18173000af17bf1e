import { WhetstoneError } from "@x/core";
import { chunksOf } from "../context.js";
import type { ScorerInput } from "../scorers/scorer.js";
import { type Scorer, scorerOf } from "../scorers/scorer.js";
import { askJudge, inputLines } from "./ask-judge.js";

/** A model's grade of the output against `rubric`. It also sees the row's input and answer, the context and the trace. */
export function rubricJudge(rubric: string): Scorer {
  if (rubric.trim() === "") throw new WhetstoneError("INVALID_ARGUMENT", "The rubric is blank.");
  return scorerOf(`rubric:${rubric}`, { calls: 1 }, async (scored) => {
    const { score, reason } = await askJudge({ ...scored, rubric, texts: evidenceOf(scored) });
    return { score, reason };
  });
}

/** All that a judge is shown of a row. Context that the input or the trace holds already is not shown twice. */
export function evidenceOf({ output, expected, input, context = [], trace = [] }: ScorerInput) {
  const shown = [...Object.values(input).flatMap(chunksOf), ...trace.flatMap(({ result }) => chunksOf(result))];
  return {
    input: inputLines(input),
    context: context.filter((chunk) => !shown.includes(chunk)).join("\n\n") || undefined,
    trace: trace.map((step) => JSON.stringify(step)).join("\n") || undefined,
    reference: expected,
    answer: output,
  };
}

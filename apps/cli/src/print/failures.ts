import { asText, counted, describePlace } from "@x/core";
import { type Comparison, type Evaluation, failureNotes, type RowResult } from "@x/evaluator";
import { excerpt, paint } from "./text.js";

const shownRows = 3;

/** For each side and cause: how many rows failed, what to do, and the first of them. */
export function failureLines(result: Evaluation | Comparison): string[] {
  return failureNotes(result).flatMap(({ summary, example }) => [
    paint("yellow", summary),
    paint("dim", `  The first is at ${excerpt(example, 700)}`),
  ]);
}

/** The answered rows with the lowest scores, each with the scorer's reason. */
export function failingRows(results: readonly RowResult[]): string[] {
  const short = results.filter(({ score = 1, failure }) => score < 1 && !failure);
  if (short.length === 0) return [];
  const lowest = short.sort((a, b) => Number(a.score) - Number(b.score)).slice(0, shownRows);
  const lines = lowest.flatMap(({ row, output = "", reason }) => {
    const input = Object.values(row.input).map((value) => asText(value));
    const why = reason ?? (row.expected === undefined ? "" : `Expected: ${row.expected}`);
    return [
      `  ${describePlace(row.place)}: ${excerpt(input.join(" | "), 80)}`,
      paint("dim", `    "${excerpt(output, 60)}"  ${excerpt(why, 160)}`.trimEnd()),
    ];
  });
  return [
    `${counted(short.length, "answer")} fell short of a full score${short.length > shownRows ? ", such as" : ""}:`,
    ...lines,
    "",
  ];
}

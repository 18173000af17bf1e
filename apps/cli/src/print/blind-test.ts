import { type BlindSide, type BlindTest, counted } from "@x/core";
import type { Comparison } from "@x/evaluator";
import type { DataFlags } from "../flags.js";
import { paint, shellWord } from "./text.js";

export const refOf = ({ name, number }: BlindSide) => `${name}@${number}`;

/** A `judge` command that reaches the same store and model as `flags`. A location may hold a password, so it is not repeated. */
export function judgeCommand(
  words: readonly string[],
  flags: Partial<DataFlags> & { candidateModel?: string },
): string {
  const { model, candidateModel, task, taskCommand, baseUrl, db } = flags;
  const given = Object.entries({ model, "candidate-model": candidateModel, task, "task-command": taskCommand });
  const repeated = given.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, value]));
  const hidden = [baseUrl && "--base-url", db && "--db"].filter(Boolean).join(" and ");
  const quoted = [...words, ...repeated].map((word) => (/^[\w:/.@-]+$/.test(word) ? word : shellWord(word)));
  return `whetstone judge ${quoted.join(" ")}${hidden && `\nAdd the same ${hidden} as before.`}`;
}

/** Offers a blind test where a comparison lacks rows, or rests on a model's grades. */
export function judgingOffer(
  { verdict, noWorse, moreRows, gradedByModel }: Comparison,
  prompts: readonly string[],
  flags: Parameters<typeof judgeCommand>[1],
): string[] {
  const isOpen = verdict === "not-proven" && !noWorse;
  if (isOpen ? moreRows === undefined : !gradedByModel) return [];
  const lead = isOpen ? "Or have people judge inputs that have no answers" : "To confirm it with people";
  return [`${lead}: ${judgeCommand([...prompts, "--data", "INPUTS"], flags)}`];
}

export function blindTestLines(test: BlindTest): string[] {
  const { verdict, noWorse, same, wins, losses, ties, unjudged, look } = test;
  // Who is ahead would tell whose answers were chosen.
  if (test.state === "open")
    return [`${counted(test.judgments, "judgment")}, and ${Math.floor(100 * test.nearness)}% of the way to a verdict.`];
  const counts = [
    [same, "with the same answer"],
    [wins, `went to ${refOf(test.candidate)}, the candidate`],
    [losses, `went to ${refOf(test.baseline)}`],
    [ties, "judged equal"],
    [unjudged, "with no judgment"],
  ] as const;
  return [
    `${counted(test.judgments, "judgment")}, on ${test.rows} of ${counted(test.inputs, "input")}${test.rows > 0 ? ":" : "."}`,
    ...counts.filter(([count]) => count > 0).map(([count, what]) => `  ${String(count).padStart(4)} ${what}`),
    "",
    `${paint(noWorse ? "green" : verdict === "worse" ? "red" : "yellow", `Verdict: ${noWorse && verdict !== "better" ? "no worse" : verdict}.`)} ${test.sentence}`,
    ...(look > 1 ? [`This is look ${look} at these inputs, so it takes more judgments than the first.`] : []),
  ];
}

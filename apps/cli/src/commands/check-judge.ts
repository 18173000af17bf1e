import { counted, describePlace, percent } from "@x/core";
import type { Whetstone } from "@x/integration";
import type { DataFlags } from "../flags.js";
import { dataOptions, withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { comparisonJson, failureOf, scoreLines, usageLine, verdictLine } from "../print/comparison.js";
import type { Status } from "../print/status.js";
import { excerpt, paint, shellWord } from "../print/text.js";

interface Flags extends Omit<DataFlags, "scorer"> {
  readonly scorer: string;
  readonly output?: string;
  readonly other?: string;
  readonly align?: boolean;
  readonly label?: string;
  readonly input?: string[];
  readonly threshold?: number;
}

const shownRows = 3;

function optionsOf({ scorer, output, other, label, input: inputs, threshold, ...flags }: Flags, status: Status) {
  return { ...dataOptions(flags, status), scorer, output, other, label, inputs, threshold };
}

function alignmentOutcome(result: Awaited<ReturnType<Whetstone["alignJudge"]>>): Outcome {
  const { rubric, scorer, look, rows } = result;
  const found = look === undefined ? [] : ["The rubric that the search found:", "", rubric.replace(/^/gm, "  "), ""];
  const lines = [
    ...found,
    `Agreement with the labels, on ${counted(rows, "answer")} that the search never saw:`,
    ...scoreLines(result),
    "",
    verdictLine(result),
    ...(result.verdict === "better" ? [`To use it: --scorer ${shellWord(scorer)}`] : []),
    usageLine(result),
  ];
  return { json: comparisonJson(result), text: lines.join("\n"), failure: failureOf(result) };
}

export async function run(flags: Flags): Promise<Outcome> {
  if (flags.align)
    return alignmentOutcome(
      await withWhetstone(flags, (whetstone, status) => whetstone.alignJudge(optionsOf(flags, status))),
    );
  const result = await withWhetstone(flags, (whetstone, status) => whetstone.checkJudge(optionsOf(flags, status)));
  const { rows, errors, firstError, agreement, interval, kappa } = result;
  const disagreements = result.disagreements.map(({ row, ...rest }) => ({ ...rest, place: row.place }));
  const section = (title: string, label: boolean) => {
    const all = disagreements.filter((each) => each.label === label);
    const examples = all
      .slice(0, shownRows)
      .flatMap(({ place, output, other, reason }) => [
        `  ${describePlace(place)}: ${excerpt(output, 80)}${other === undefined ? "" : ` or ${excerpt(other, 80)}`}`,
        ...(reason ? [paint("dim", `    ${excerpt(reason, 110)}`)] : []),
      ]);
    const heading =
      all[0]?.other === undefined
        ? `${title} ${counted(all.length, "answer")} labelled ${label ? "pass" : "fail"}:`
        : `In ${counted(all.length, "pair")}, the label prefers the ${label ? "first" : "second"} answer and the judge does not:`;
    return all.length === 0 ? [] : [heading, ...examples, ""];
  };
  const lines = [
    ...section("Passed", false),
    ...section("Failed", true),
    `Agreement ${percent(agreement)} (95% interval ${percent(interval[0])} to ${percent(interval[1])}) on ${counted(rows - errors, "row")}`,
    kappa === null
      ? "Kappa is undefined on these rows."
      : `Kappa ${kappa.toFixed(2)}, where 0 is chance and 1 is full agreement`,
    ...(errors > 0 ? [`${counted(errors, "more row")} got no grade. The first: ${firstError}`] : []),
    usageLine(result),
  ];
  return { json: { ...result, disagreements }, text: lines.join("\n") };
}

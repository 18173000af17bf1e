import { counted, describePlace, percent } from "@x/core";
import type { DataFlags } from "../flags.js";
import { dataOptions, withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { usageLine } from "../print/comparison.js";
import { excerpt, paint } from "../print/text.js";

interface Flags extends Omit<DataFlags, "scorer"> {
  readonly scorer: string;
  readonly output?: string;
  readonly label?: string;
  readonly input?: string[];
  readonly threshold?: number;
}

const shownRows = 3;

export async function run(flags: Flags): Promise<Outcome> {
  const { scorer, output, label, input: inputs, threshold } = flags;
  const result = await withWhetstone(flags, (whetstone, status) =>
    whetstone.checkJudge({
      ...dataOptions({ ...flags, scorer: undefined }, status),
      scorer,
      output,
      label,
      inputs,
      threshold,
    }),
  );
  const { rows, errors, firstError, agreement, interval, kappa } = result;
  const disagreements = result.disagreements.map(({ row, ...rest }) => ({ ...rest, place: row.place }));
  const section = (title: string, label: boolean) => {
    const all = disagreements.filter((each) => each.label === label);
    const examples = all
      .slice(0, shownRows)
      .flatMap(({ place, output, reason }) => [
        `  ${describePlace(place)}: ${excerpt(output, 80)}`,
        ...(reason ? [paint("dim", `    ${excerpt(reason, 110)}`)] : []),
      ]);
    return all.length === 0
      ? []
      : [`${title} ${counted(all.length, "answer")} labelled ${label ? "pass" : "fail"}:`, ...examples, ""];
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

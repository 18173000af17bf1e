import { counted, percent, points, textOfInput } from "@x/core";
import type { MovedRow } from "@x/runs";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { excerpt, paint } from "../../print/text.js";

const shownRows = 5;

export async function run(before: string, after: string, flags: StoreFlags): Promise<Outcome> {
  const changes = await withWhetstone(flags, ({ runs }) => runs.compare(before, after));
  const { changed, unknown, rows, scores, fixed, broken } = changes;
  const lines = [
    ...changed.flatMap((each) => [
      `The ${each.what} changed:`,
      paint("red", `  - ${each.before}`),
      paint("green", `  + ${each.after}`),
    ]),
    changed.length === 0 && unknown.length === 0 && "The data, scorers, model and prompt are the same.",
    unknown.length > 0 && `One of the runs did not record its ${unknown.join(", ")}.`,
    "",
    `They share ${counted(rows.shared, "row")}, of which ${rows.relabelled} expect another answer. Only the first has ${rows.onlyBefore}, and only the second ${rows.onlyAfter}.`,
    ...movedLines("Rose", fixed),
    ...movedLines("Fell", broken),
    scores &&
      `On the shared rows: ${percent(scores.before)} to ${percent(scores.after)}, ${points(scores.lift)} points (95% interval ${scores.interval.map(points).join(" to ")}).`,
  ];
  return { json: changes, text: lines.filter((line) => typeof line === "string").join("\n") };
}

function movedLines(title: string, rows: readonly MovedRow[]): string[] {
  const sideOf = ({ output = "", score = 0 }: MovedRow["before"]) =>
    `"${excerpt(output, 36)}" (${Number(score.toFixed(2))})`;
  const lines = rows.slice(0, shownRows).flatMap(({ input, before, after }) => {
    const relabelled =
      before.expected === after.expected
        ? ""
        : `, expected ${excerpt(before.expected ?? "", 30)} -> ${excerpt(after.expected ?? "", 30)}`;
    return [
      `  ${excerpt(textOfInput(input, Object.keys(input)), 96)}`,
      paint("dim", `    ${sideOf(before)} -> ${sideOf(after)}${relabelled}`),
    ];
  });
  return [
    `${title} on ${counted(rows.length, "row")}${rows.length > shownRows ? ", such as:" : rows.length > 0 ? ":" : "."}`,
    ...lines,
  ];
}

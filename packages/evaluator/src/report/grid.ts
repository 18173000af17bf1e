import { counted, percent, plainPercent, points } from "@x/core";
import type { Contender, Grid } from "../grid.js";
import { junitOf } from "./junit.js";
import { markdownReport, markdownTable } from "./markdown.js";
import { csvOf, jsonReport } from "./rows.js";
import { range } from "./score-tables.js";
import type { SummaryTable } from "./table.js";
import { figures } from "./tables.js";

/** A grid, perhaps as one suite of several. */
export type NamedGrid = Grid & { readonly suite?: string };

/** One line for each prompt on each model. */
export function gridTable({ cells, margin }: Grid): SummaryTable {
  const bestAt = cells.findIndex(({ best }) => best);
  const rows = cells.map(({ prompt, model, score, interval, perRow, behind, best, noWorse, cheapest }, at) => {
    const standing = best ? "best" : cells[bestAt]?.beats.includes(at) ? "worse" : noWorse ? "no worse" : "not proven";
    return [
      ...[
        String(at + 1),
        { text: prompt },
        { text: model },
        percent(score),
        range(interval),
        ...figures(score, perRow).slice(1),
      ],
      behind ? `${points(behind.lift)} (${range(behind.interval, points)})` : "",
      `${standing}${cheapest ? ", cheapest" : ""}`,
    ];
  });
  const pairs = (cells.length * (cells.length - 1)) / 2;
  const notes = [
    `The differences allow for ${counted(pairs, "comparison")}.`,
    `"No worse" is proven within ${plainPercent(margin).slice(0, -1)} points.`,
    cells.some(({ cheapest }) => cheapest)
      ? '"Cheapest" is among the best and those.'
      : bestAt >= 0 && "Give prices to see the cheapest of those.",
  ];
  return {
    header: [
      "",
      "prompt",
      "model",
      "score",
      "95% interval",
      "tokens a row",
      "cost of 1,000 rows",
      "latency",
      "against the best",
      "",
    ],
    rows,
    note: notes.filter(Boolean).join(" "),
  };
}

const cellsOf = (grids: readonly NamedGrid[]) =>
  grids.flatMap(({ suite, cells }) => cells.map((cell) => ({ suite, cell })));
const titleOf = (suite: string | undefined, { prompt, model }: Contender) =>
  `${suite ? `${suite}: ` : ""}${prompt} on ${model}`;

export const gridFormats = new Map<string, (grids: readonly NamedGrid[]) => Iterable<string>>([
  [
    ".csv",
    (grids) =>
      csvOf(
        cellsOf(grids).map(({ suite, cell }) => ({
          result: cell,
          lead: { ...(suite && { suite }), prompt: cell.prompt, model: cell.model },
        })),
      ),
  ],
  [".json", gridsAsJson],
  [
    ".xml",
    (grids) =>
      junitOf(
        cellsOf(grids).map(({ suite, cell }) => ({
          result: cell,
          gates: cell.gates ?? [],
          title: titleOf(suite, cell),
        })),
      ),
  ],
  [".md", gridsAsMarkdown],
]);

function* gridsAsJson(grids: readonly NamedGrid[]): Generator<string> {
  yield '{"cells":[\n';
  for (const [at, { suite, cell }] of cellsOf(grids).entries()) {
    if (at > 0) yield ",";
    yield* jsonReport(Object.assign({ suite }, cell), cell.gates ?? []);
  }
  yield "]}\n";
}

function* gridsAsMarkdown(grids: readonly NamedGrid[]): Generator<string> {
  for (const grid of grids) {
    if (grid.cells.length > 1) yield `${markdownTable(gridTable(grid))}\n\n`;
    for (const cell of grid.cells) yield* [...markdownReport(cell, cell.gates ?? [], titleOf(grid.suite, cell)), "\n"];
  }
}

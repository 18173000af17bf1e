import { percent, tooManyErrors } from "@x/core";
import { gridTable } from "@x/evaluator";
import type { GridResult } from "@x/integration";
import type { Outcome } from "../outcome.js";
import { gateFailures } from "../report.js";
import { usageLine } from "./comparison.js";
import { evaluationJson, evaluationLines, unanswered } from "./evaluation.js";
import { failingRows, failureLines } from "./failures.js";
import { tableLines } from "./table.js";
import { paint } from "./text.js";

type Cell = GridResult["cells"][number];

/** One cell is shown as an evaluation, and several as one table. */
export function gridOutcome(grid: GridResult): Outcome {
  const { cells } = grid;
  const [only] = cells.length === 1 ? cells : [];
  const titleOf = (cell: Cell) => `${cells.indexOf(cell) + 1}. ${cell.prompt} on ${cell.model}`;
  const faultsOf = (cell: Cell) => [unanswered(cell) ?? unscored(cell), gateFailures(cell.gates)].flat();
  const details = cells.flatMap((cell) => {
    const lines = [
      ...(faultsOf(cell).length > 0 ? failingRows(cell.results) : []),
      ...failureLines(cell),
      ...(cell.doubt ? [paint("yellow", cell.doubt)] : []),
    ];
    return lines.length > 0 ? [paint("bold", titleOf(cell)), ...lines] : [];
  });
  const lines = only ? evaluationLines(only) : [...details, ...namedScoreLines(cells), ...tableLines(gridTable(grid))];
  const failures = cells.flatMap((cell) =>
    faultsOf(cell).map((fault) => (only ? fault : `${titleOf(cell)}: ${fault}`)),
  );
  return {
    json: { ...grid, cells: cells.map(evaluationJson) },
    text: [...lines, usageLine(grid)].join("\n"),
    failure: failures.join("\n") || undefined,
  };
}

const unscored = (cell: Cell) => (tooManyErrors(cell) ? `${cell.errors} of ${cell.rows} rows have no score.` : []);

const mostScores = 20;

/** A line for each score, with a column for each cell. */
function namedScoreLines(cells: readonly Cell[]): string[] {
  const names = [...new Set(cells.flatMap(({ scores }) => Object.keys(scores)))];
  if (names.length === 1) return [];
  const figureOf = ({ scores }: Cell, name: string) => {
    const { score, interval = [] } = scores[name] ?? {};
    return score === undefined ? "-" : `${percent(score)} (${interval.map((end) => Math.round(100 * end)).join("-")})`;
  };
  const table = {
    header: ["name", ...cells.map((_, at) => String(at + 1))],
    rows: names.slice(0, mostScores).map((name) => [{ text: name }, ...cells.map((cell) => figureOf(cell, name))]),
    note: `Each has its 95% interval. The score ${cells[0]?.primary} decides.${names.length > mostScores ? " --json has the rest." : ""}`,
  };
  return [...tableLines(table), ""];
}

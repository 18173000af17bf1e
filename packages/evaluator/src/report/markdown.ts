import { percent, points } from "@x/core";
import type { ChangedRow, Comparison } from "../compare.js";
import type { Evaluation } from "../evaluate.js";
import { excerpt, inputText } from "./excerpt.js";
import type { GateResult, Result } from "./gates.js";
import { failureNotes, stopText } from "./outcomes.js";
import type { Cell, SummaryTable } from "./table.js";
import { summaryTables } from "./tables.js";
import { harmText, verdictText } from "./verdict.js";

const shownRows = 10;
const harmed = "A slice of the rows is worse.";

/** A summary that is short enough for a comment on a pull request. */
export function markdownReport(
  result: Result & { warnings?: readonly string[] },
  gates: readonly GateResult[],
  title?: string,
): string[] {
  // These two can quote a row, so they stand once, in a code span.
  const harm = "harmed" in result ? harmText(result) : "";
  const why = (failure: string) =>
    failure === result.doubt
      ? "The scores are in doubt."
      : failure === harm
        ? harmed
        : Object.keys(result.scores).length > 1
          ? code(failure, 500)
          : failure;
  const blocks = [
    ...(title ? [`## ${code(title, 200)}`] : []),
    ...("verdict" in result ? comparisonHead(result) : evaluationHead(result)),
    ...(result.doubt ? [`**The scores are in doubt.** ${code(result.doubt, 500)}`] : []),
    ...(harm ? [`**${harmed}** ${code(harm, 1000)}`] : []),
    ...gates.map(
      ({ condition, failure }) => `Gate ${code(condition)} ${failure ? `**failed**. ${why(failure)}` : "passed."}`,
    ),
    ...summaryTables(result).map(markdownTable),
    ...failureNotes(result).map(({ summary, example }) => `${summary} The first: ${code(example, 500)}`),
    ...("verdict" in result ? [...changed("Broke", result.broken), ...changed("Fixed", result.fixed)] : missed(result)),
    ...(result.warnings ?? []).slice(0, shownRows).map((warning) => `Warning: ${code(warning, 300)}`),
  ];
  return [`${blocks.join("\n\n")}\n`];
}

function comparisonHead(result: Comparison): string[] {
  const { verdict, withheld, lift, interval, confidence } = result;
  const level = `${Number((confidence * 100).toFixed(2))}%`;
  return [
    `### Whetstone: ${withheld ? "verdict withheld" : verdict}`,
    `Lift ${points(lift)} points (${level} interval ${interval.map(points).join(" to ")}) ${onRows(result)} ${result.doubt || verdict === "mixed" ? "" : verdictText(result)}${stopText(result)}`.trim(),
  ];
}

function evaluationHead(result: Evaluation): string[] {
  return [
    `### Whetstone: score ${percent(result.score)}`,
    `95% interval ${result.interval.map(percent).join(" to ")} ${onRows(result)}`,
  ];
}

function onRows({ rows, errors }: Result): string {
  return `on ${rows - errors} rows${errors > 0 ? `; ${errors} more failed` : ""}.`;
}

function changed(title: string, rows: readonly ChangedRow[]): string[] {
  const texts = ({ row, baseline, candidate }: ChangedRow) => [inputText(row), row.expected, baseline, candidate];
  return samples(title, ["input", "expected", "baseline", "candidate"], rows, texts);
}

function missed({ results }: Evaluation): string[] {
  const rows = results.filter((result) => result.score !== 1).sort((a, b) => (a.score ?? -1) - (b.score ?? -1));
  return samples("Short of a full score", ["input", "expected", "output", "reason"], rows, (result) => [
    inputText(result.row),
    result.row.expected,
    result.output,
    result.error?.message ?? result.reason,
  ]);
}

function samples<T>(title: string, header: string[], all: readonly T[], texts: (item: T) => (string | undefined)[]) {
  if (all.length === 0) return [];
  const rows = all.slice(0, shownRows).map((item) => texts(item).map((text = "") => ({ text })));
  const note = all.length > shownRows ? `And ${all.length - shownRows} more.` : undefined;
  return [
    `<details><summary>${title}: ${all.length}</summary>\n\n${markdownTable({ header, rows, note })}\n\n</details>`,
  ];
}

export function markdownTable({ header, rows, note }: SummaryTable): string {
  const line = (cells: readonly Cell[]) =>
    `| ${cells.map((cell) => (typeof cell === "string" ? cell : code(cell.text))).join(" | ")} |`;
  const lines = rows.length > 0 ? [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)] : [];
  return [lines.join("\n"), note].filter(Boolean).join("\n\n");
}

/**
 * In a code span nothing is a link, an image, HTML or a mention. The two characters that could end it are swapped for
 * look-alikes, because Markdown's dialects disagree on how to escape them.
 */
function code(text: string, length = 100): string {
  const line = excerpt(text, length).replaceAll("`", "ˋ").replaceAll("|", "¦");
  return line && `\`${line}\``;
}

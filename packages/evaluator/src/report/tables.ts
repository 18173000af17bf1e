import { percent, points } from "@x/core";
import type { Confusion } from "../summary/confusion.js";
import type { PerRow } from "../summary/per-row.js";
import type { Breakdown, LiftSlice, ScoreSlice } from "../summary/slices.js";
import type { Result } from "./gates.js";
import { outcomesTable } from "./outcomes.js";
import { labelsTable, range, repeatsTable, scoresTable } from "./score-tables.js";
import type { SummaryTable } from "./table.js";

const mostLines = 20;
const widestMatrix = 12;

/** The scores with what they cost, then whichever details the result has: how the rows ended, breakdowns, labels, repeats and named scores. */
export function summaryTables(result: Result): [scores: SummaryTable, ...details: SummaryTable[]] {
  const sides =
    "verdict" in result
      ? (["baseline", "candidate"] as const).map((side) => [side, ...figures(result[side], result.perRow[side])])
      : [["prompt", ...figures(result.score, result.perRow)]];
  const outcomes = outcomesTable(result);
  const breakdowns: readonly Breakdown[] = "verdict" in result ? result.breakdowns : result.by ? [result.by] : [];
  return [
    { header: ["", "score", "tokens a row", "cost of 1,000 rows", "latency"], rows: sides },
    ...(outcomes ? [outcomes] : []),
    ...breakdowns.map((breakdown) => breakdownTable(breakdown, "verdict" in result)),
    ...("confusion" in result && result.confusion ? [confusionTable(result.confusion)] : []),
    ...[labelsTable(result), repeatsTable(result), scoresTable(result)].filter((table) => table !== undefined),
  ];
}

export function figures(score: number, { tokens, cost, latencyMs }: PerRow): string[] {
  const number = (value: number, digits: number) => value.toLocaleString("en", { maximumFractionDigits: digits });
  return [
    percent(score),
    tokens === null ? "unknown" : number(tokens, 1),
    cost === null ? "unknown" : `$${(cost * 1000).toFixed(cost > 0 && cost < 0.001 ? 4 : 2)}`,
    latencyMs === null ? "unknown" : `${number(latencyMs, 0)} ms`,
  ];
}

function breakdownTable({ column, slices }: Breakdown<ScoreSlice & LiftSlice>, comparing: boolean): SummaryTable {
  const shown = (format: (value: number) => string, value?: number) => (value === undefined ? "-" : format(value));
  const rows = slices
    .slice(0, mostLines)
    .map(({ value, rows, errors, score, baseline, candidate, lift, interval }) => [
      value ? { text: value } : "(blank)",
      errors > 0 ? `${rows} (${errors} failed)` : String(rows),
      ...(comparing
        ? [shown(percent, baseline), shown(percent, candidate), shown(points, lift)]
        : [shown(percent, score)]),
      interval ? range(interval, comparing ? points : percent) : "-",
    ]);
  return {
    header: [{ text: column }, "rows", ...(comparing ? ["baseline", "candidate", "lift"] : ["score"]), "95% interval"],
    rows,
    note: slices.length > mostLines ? `The weakest ${mostLines} of ${slices.length} values.` : undefined,
  };
}

function confusionTable({ labels, counts }: Confusion): SummaryTable {
  const lines = labels.map((label, at) => {
    const line = counts[at] ?? [];
    const total = line.reduce((sum, count) => sum + count, 0);
    return { label: { text: label }, at, line, total, right: line[at] ?? 0 };
  });
  if (labels.length <= widestMatrix) {
    return {
      header: ["expected", "", ...labels.map((_, at) => `as ${at + 1}`), "other", "right"],
      rows: lines.map(({ label, at, line, total, right }) => [
        label,
        `(${at + 1})`,
        ...line.map((count) => (count === 0 ? "." : String(count))),
        percent(right / total),
      ]),
    };
  }
  const missed = lines
    .filter(({ right, total }) => right < total)
    .sort((a, b) => b.total - b.right - (a.total - a.right));
  return {
    header: ["expected", "rows", "right", "most often taken for", "times"],
    rows: missed.slice(0, mostLines).map(({ label, at, line, total, right }) => {
      const wrong = line.with(at, 0);
      const times = Math.max(...wrong);
      const other = labels[wrong.indexOf(times)];
      return [label, String(total), percent(right / total), other ? { text: other } : "(no label)", String(times)];
    }),
    note: `${missed.length} of the ${labels.length} labels were missed${missed.length > mostLines ? `; these ${mostLines} most often` : ""}.`,
  };
}

import { asText } from "@x/core";
import type { ChangedRow, Comparison } from "@x/evaluator";
import type { RunReport } from "@x/integration";
import { counted, duration, excerpt, paint, percent, points } from "./text.js";

const shownRows = 3;

export function scoreLines({ baseline, candidate, lift, interval, confidence, rows, errors }: Comparison): string[] {
  const level = `${Number((confidence * 100).toFixed(2))}%`;
  return [
    `  baseline   ${percent(baseline).padStart(6)}`,
    `  candidate  ${percent(candidate).padStart(6)}`,
    `  lift       ${points(lift).padStart(5)} points (${level} interval ${points(interval[0])} to ${points(interval[1])})`,
    ...(errors > 0 ? [`  ${errors} of the ${rows} rows failed, and count for neither`] : []),
  ];
}

export function verdictLine({ verdict, withheld, moreRows }: Comparison): string {
  if (withheld) return paint("yellow", "Verdict: withheld, because too many rows failed.");
  if (verdict !== "not-proven") return paint(verdict === "better" ? "green" : "red", `Verdict: ${verdict}`);
  const advice = moreRows
    ? `About ${counted(moreRows, "more row")} to test on would settle a difference of this size.`
    : "The scores are level.";
  return `${paint("yellow", "Verdict: not-proven.")} ${advice}`;
}

export function changedRows(title: string, rows: readonly ChangedRow[]): string[] {
  const lines = rows.slice(0, shownRows).flatMap(({ row, baseline, candidate }) => {
    const input = Object.values(row.input).map((value) => asText(value));
    const expected = row.expected === undefined ? "" : ` (expected ${excerpt(row.expected, 40)})`;
    return [
      `  ${excerpt(input.join(" | "), 96)}`,
      paint("dim", `    "${excerpt(baseline, 36)}" -> "${excerpt(candidate, 36)}"${expected}`),
    ];
  });
  return [
    `${title} ${counted(rows.length, "row")}${rows.length > shownRows ? ", such as" : ""}${rows.length > 0 ? ":" : "."}`,
    ...lines,
  ];
}

export function usageLine({ model, calls, cachedCalls, tokens, cost, seconds }: RunReport): string {
  const cached = cachedCalls > 0 ? ` and ${counted(cachedCalls, "cached answer")}` : "";
  const price = cost === null ? "cost unknown" : `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
  return paint(
    "dim",
    `${counted(calls, "call")}${cached}, ${counted(tokens, "token")}, ${price}, ${duration(seconds)}, ${model}`,
  );
}

export function colouredDiff(diff: string): string {
  return diff.trimEnd().replace(/^[+-].*/gm, (line) => paint(line.startsWith("+") ? "green" : "red", line));
}

/** A comparison for `--json`: its changed rows are flat. */
export function comparisonJson<T extends Comparison>(comparison: T): object {
  const flat = ({ row, ...outputs }: ChangedRow) => ({
    input: row.input,
    expected: row.expected,
    ...outputs,
    place: row.place,
  });
  return { ...comparison, fixed: comparison.fixed.map(flat), broken: comparison.broken.map(flat) };
}

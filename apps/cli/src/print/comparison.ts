import { asText, counted, points } from "@x/core";
import { type ChangedRow, type Comparison, summaryTables, verdictText } from "@x/evaluator";
import type { CompareResult, RunReport } from "@x/integration";
import type { Outcome } from "../outcome.js";
import { failureLines } from "./failures.js";
import { tableLines } from "./table.js";
import { duration, excerpt, paint } from "./text.js";

const shownRows = 3;

export function scoreLines(comparison: Comparison): string[] {
  const { lift, interval, confidence, rows, errors } = comparison;
  const level = `${Number((confidence * 100).toFixed(2))}%`;
  const [scores, ...details] = summaryTables(comparison);
  return [
    ...tableLines(scores),
    `  lift       ${points(lift).padStart(5)} points (${level} interval ${points(interval[0])} to ${points(interval[1])})`,
    ...(errors > 0 ? [`  ${errors} of the ${rows} rows have no score on one side or both, and count for neither`] : []),
    ...details.flatMap((table) => ["", ...tableLines(table)]),
    ...failureLines(comparison),
  ];
}

export function verdictLine(comparison: Comparison): string {
  const { verdict, withheld, noWorse } = comparison;
  if (withheld) return paint("yellow", "Verdict: withheld, because too many rows failed.");
  const colour = noWorse ? "green" : verdict === "worse" || verdict === "mixed" ? "red" : "yellow";
  const more = verdictText(comparison);
  return more ? `${paint(colour, `Verdict: ${verdict}.`)} ${more}` : paint(colour, `Verdict: ${verdict}`);
}

/** Why a comparison ends the command with exit code 1 even without a gate. */
export function failureOf({ withheld, doubt, outcomes }: Comparison): string | undefined {
  return withheld ?? (outcomes.baseline.answered + outcomes.candidate.answered === 0 ? doubt : undefined);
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

export function usageLine({ model, calls, cachedCalls, embeddings, tokens, cost, seconds }: RunReport): string {
  const cached = cachedCalls > 0 ? ` and ${counted(cachedCalls, "cached answer")}` : "";
  const embedded = embeddings
    ? `, ${counted(embeddings.texts, "embedding")}${embeddings.cached > 0 ? ` and ${embeddings.cached} cached` : ""}`
    : "";
  const price = cost === null ? "cost unknown" : `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
  return paint(
    "dim",
    `${counted(calls, "call")}${cached}${embedded}, ${counted(tokens, "token")}, ${price}, ${duration(seconds)}, ${model}`,
  );
}

export function colouredDiff(diff: string): string {
  return diff.trimEnd().replace(/^[+-].*/gm, (line) => paint(line.startsWith("+") ? "green" : "red", line));
}

/** A comparison for `--json`: only its changed rows are listed, and they are flat. */
export function comparisonJson<T extends Comparison>({ pairs: _, ...comparison }: T): object {
  const flat = ({ row, ...outputs }: ChangedRow) => ({
    input: row.input,
    expected: row.expected,
    ...outputs,
    place: row.place,
  });
  return { ...comparison, fixed: comparison.fixed.map(flat), broken: comparison.broken.map(flat) };
}

export function comparisonOutcome(result: CompareResult, offer: readonly string[] = []): Outcome {
  const model = result.candidateModel === result.model ? result.model : `${result.model} -> ${result.candidateModel}`;
  const lines = [
    ...changedRows("Fixed", result.fixed),
    ...changedRows("Broke", result.broken),
    "",
    `On ${counted(result.rows, "row")}:`,
    ...scoreLines(result),
    "",
    verdictLine(result),
    ...offer,
    usageLine({ ...result, model }),
  ];
  return { json: comparisonJson(result), text: lines.join("\n"), failure: failureOf(result) };
}
